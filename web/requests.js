// All that the player can ask of the page. wire.js brings the requests.

import { graphicsContext } from "./graphics.js";
import { followState, takeInput } from "./input.js";
import { bytesOfNews, takeNews } from "./news.js";
import { showResult, toggleFullscreen } from "./page.js";
import { queueSound, soundWanted } from "./sound.js";
import * as storage from "./storage.js";

/** @typedef {{ name: string, bytes: Uint8Array }} Replay */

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

/**
 * @param {Uint8Array} game
 * @param {Replay | undefined} replay
 * @returns {import("./wire.js").Handlers}
 */
export function handlers(game, replay) {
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

    wants_texts: () => window.moonboxTestTexts && true,
    texts: ({ text }) => void (window.moonboxTestTexts = JSON.parse(text)),

    title: ({ text }) => void (document.title = text),
    toggle_fullscreen: toggleFullscreen,
    // The text is in the console too, so a refusal loses nothing.
    copy: ({ text }) => void navigator.clipboard?.writeText(text).catch(() => {}),
  };
}
