// All that the player can ask of the page. src/system/page.rs is the other side.

import { graphicsContext } from "./graphics.js";
import { followState, takeInput } from "./input.js";
import { bytesOfNews, takeNews } from "./news.js";
import { showResult, toggleFullscreen } from "./page.js";
import { queueSound, soundWanted } from "./sound.js";
import * as storage from "./storage.js";

/** @typedef {{ name: string, bytes: Uint8Array }} Replay */
/** @typedef {{ argument: string, body: Uint8Array, text: string }} Request `text` is the body, decoded. */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function pads() {
  try {
    return [...navigator.getGamepads()].filter(Boolean).map((pad) => ({
      index: pad.index,
      mapping: pad.mapping ?? "",
      buttons: pad.buttons.map((button) => button.pressed),
      axes: pad.axes,
    }));
  } catch {
    // A frame may not be allowed to ask.
    return [];
  }
}

/** @returns {string | undefined} Nothing for bytes that are no text in this encoding. */
function decode(encoding, bytes) {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * An answer is bytes, a text, a value to be sent as JSON, or nothing.
 * @param {Uint8Array} game
 * @param {Replay | undefined} replay
 * @returns {Record<string, (request: Request) => unknown>}
 */
function handlers(game, replay) {
  const began = performance.now();
  return {
    game: () => game,
    replay_name: () => replay?.name,
    replay: () => replay?.bytes,
    verified({ text }) {
      document.body.dataset.milliseconds = performance.now() - began;
      console.log(text);
      showResult(text);
    },
    fail: ({ text }) => showFailure(text),
    log: ({ text }) => console.info(text),
    decode: ({ argument, body }) => decode(argument, body),

    input: takeInput,
    pads,
    state: ({ text }) => followState(JSON.parse(text)),
    graphics_context: graphicsContext,
    news: takeNews,
    bytes_of_news: bytesOfNews,

    sound_wanted: soundWanted,
    sound: ({ body }) => queueSound(new Float32Array(body.buffer)),

    list: ({ argument }) => storage.list(argument),
    read: ({ argument }) => storage.read(argument),
    write: ({ argument, text }) => storage.write(argument, text),
    rename: ({ argument, text }) => storage.rename(argument, text),
    remove: ({ argument }) => storage.remove(argument),

    title: ({ text }) => void (document.title = text),
    toggle_fullscreen: toggleFullscreen,
    // The text is in the console too, so a refusal loses nothing.
    copy: ({ text }) => void navigator.clipboard?.writeText(text).catch(() => {}),
  };
}

/** @returns {Uint8Array | undefined} */
function asBytes(answer) {
  if (answer === undefined || answer instanceof Uint8Array) {
    return answer;
  }
  return encoder.encode(typeof answer === "string" ? answer : JSON.stringify(answer));
}

/**
 * The functions that the player imports.
 * @param {Uint8Array} game
 * @param {Replay | undefined} replay
 */
export function answerRequests(game, replay) {
  const known = handlers(game, replay);
  // An address above 2 GiB arrives as a negative number.
  const view = (start, length) => new Uint8Array(wasm_memory.buffer, start >>> 0, length);
  let answer;
  return {
    milliseconds: () => performance.now(),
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
      answer = asBytes(known[name](request));
      return answer?.length ?? -1;
    },
    take_answer: (start) => view(start, answer.length).set(answer),
  };
}
