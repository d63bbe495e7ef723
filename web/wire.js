// How the player's requests reach their handlers, in a page or in a worker. src/system/page.rs is the other side.

/** @typedef {{ argument: string, body: Uint8Array<ArrayBuffer>, text: string }} Request `text` is the body, decoded. */
/** @typedef {Record<string, (request: Request) => unknown>} Handlers Each gives bytes, a text, JSON or nothing. */

/** WASI's error for a file that is not open. Lua's C library asks for files, and nothing needs an answer. */
const NO_SUCH_FILE = 8;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * @param {Request} request Its argument is an encoding.
 * @returns {string | undefined} Nothing for bytes that are no text in that.
 */
function decode({ argument, body }) {
  try {
    return new TextDecoder(argument, { fatal: true }).decode(body);
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} answer
 * @returns {Uint8Array | undefined}
 */
function asBytes(answer) {
  // Bytes from the page around a frame are no instance of the frame's own class.
  if (answer === undefined || ArrayBuffer.isView(answer)) {
    return /** @type {Uint8Array | undefined} */ (answer);
  }
  return encoder.encode(typeof answer === "string" ? answer : JSON.stringify(answer));
}

/**
 * All that the player imports, except for graphics. A request that has no handler gets no answer.
 * @param {Handlers} handlers
 * @param {() => WebAssembly.Memory} memory
 * @returns {WebAssembly.Imports}
 */
export function importsFor(handlers, memory) {
  /** @type {Handlers} */
  const known = { decode, ...handlers };
  /**
   * An address above 2 GiB arrives as a negative number.
   * @param {number} start
   * @param {number} length
   */
  const view = (start, length) => new Uint8Array(memory().buffer, start >>> 0, length);
  /** @type {Uint8Array | undefined} */
  let answer;

  const page = {
    milliseconds: () => performance.now(),
    /**
     * @param {number} nameStart
     * @param {number} nameLength
     * @param {number} bodyStart
     * @param {number} bodyLength
     */
    request(nameStart, nameLength, bodyStart, bodyLength) {
      const [name, ...rest] = decoder.decode(view(nameStart, nameLength)).split(" ");
      const body = view(bodyStart, bodyLength).slice();
      const request = {
        argument: rest.join(" "),
        body,
        get text() {
          return decoder.decode(body);
        },
      };
      answer = asBytes(known[name]?.(request));
      return answer?.length ?? -1;
    },
    /** @param {number} start */
    take_answer: (start) => view(start, answer?.length ?? 0).set(answer ?? []),
  };
  const files = new Proxy({}, { get: () => () => NO_SUCH_FILE });
  // The zip library would ask for random numbers by these, if it had to set a password.
  const unused = new Proxy({}, { get: () => () => undefined });
  return { page, wasi_snapshot_preview1: files, __wbindgen_placeholder__: unused, __wbindgen_externref_xform__: unused };
}
