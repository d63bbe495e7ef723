// What the page shows around the game. index.html shows failures.

const cover = document.querySelector("#cover");
const progress = cover.querySelector("progress");
const notice = document.querySelector("#notice");
const message = document.querySelector("#message");
const retry = document.querySelector("#retry");

/** @param {number} bytes How many more have arrived. */
export function showProgress(bytes) {
  progress.max = Number(document.body.dataset.bytes);
  progress.value += bytes;
}

export function showGame() {
  cover.hidden = true;
}

/** @param {string} text An empty one takes the message away. A failure stays. */
export function showMessage(text) {
  if (retry.hidden) {
    message.textContent = text;
    notice.hidden = text === "";
  }
}

/** @param {string} text What the page was opened for, in place of a game. */
export function showResult(text) {
  progress.hidden = true;
  showMessage(text);
}

/** The whole page, so that the on-screen controls come along. */
export function toggleFullscreen() {
  const toggled = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  // A frame may not be allowed to.
  toggled?.catch((error) => console.warn(error.message));
}
