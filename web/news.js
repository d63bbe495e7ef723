// What happens to the page besides input: a dropped mod, lost graphics, and the visitor's leaving.

import { followGraphics } from "./graphics.js";
import { report } from "./input.js";
import { showMessage } from "./page.js";

/** No pack may be larger, so such a file need not be read. */
const MOST_BYTES = 128 * 1024 * 1024;

/** @type {{ news: object, bytes?: Uint8Array }[]} Each `news` is a `News` of src/player/in_page.rs. */
const waiting = [];
let taken;

/**
 * @param {object} news
 * @param {Uint8Array} [bytes]
 */
function announce(news, bytes) {
  waiting.push({ news, bytes });
}

export function takeNews() {
  taken = waiting.shift();
  return taken?.news;
}

/** Of the news that was taken last. */
export function bytesOfNews() {
  return taken?.bytes;
}

/** @param {DragEvent} event */
async function onDrop(event) {
  event.preventDefault();
  showMessage("");
  for (const file of [...event.dataTransfer.files]) {
    try {
      if (file.size > MOST_BYTES) {
        throw new Error("it is larger than the limit of 128 MiB");
      }
      announce({ kind: "dropped", name: file.name }, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      showMessage(`cannot read ${file.name}: ${error.message}. A mod is a .lua or a .zip file, and not a folder.`);
    }
  }
}

/** A hidden page gets no frames, so one is run here, to pause the game and store its score. */
function onLeaving() {
  report({ kind: "lost_focus" });
  announce({ kind: "leaving" });
  wasm_exports.frame();
}

function onGraphicsLost() {
  onLeaving();
  showMessage("The browser has taken the graphics away. The game is paused until they are back. If they stay away, reload.");
}

function onGraphicsRestored() {
  // gl.js must ask for its extensions again.
  init_webgl(1);
  showMessage("");
}

export function listenForNews() {
  followGraphics(canvas, onGraphicsLost, onGraphicsRestored);
  window.ondrop = onDrop;
  addEventListener("pagehide", onLeaving);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      onLeaving();
    }
  });
}
