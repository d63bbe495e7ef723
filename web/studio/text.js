// A file keeps its encoding, its byte-order mark and its line ends when it is edited.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const MARK = "\ufeff";

/** @param {Bytes} bytes */
function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) {
    return "utf-16le";
  }
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** @param {Bytes} bytes */
function asWritten(bytes) {
  return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes);
}

/**
 * @param {Bytes} bytes
 * @returns {string | undefined} With `\n` for each line end. Nothing if it is no text.
 */
export function textOf(bytes) {
  try {
    const text = asWritten(bytes);
    return text.includes("\0") ? undefined : text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

/**
 * @param {Bytes} original It must be text.
 * @param {string} text
 * @returns {Bytes}
 */
export function encodeLike(original, text) {
  const before = asWritten(original);
  const lineEnd = /\r\n?|\n/.exec(before)?.[0] ?? "\n";
  const written = (before.startsWith(MARK) ? MARK : "") + text.replaceAll("\n", lineEnd);
  const encoding = encodingOf(original);
  if (encoding === "utf-8") {
    return new TextEncoder().encode(written);
  }
  const units = new DataView(new ArrayBuffer(2 * written.length));
  for (let index = 0; index < written.length; index++) {
    units.setUint16(2 * index, written.charCodeAt(index), encoding === "utf-16le");
  }
  return new Uint8Array(units.buffer);
}

/**
 * @param {string} text
 * @returns {Bytes}
 */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}
