// What the page shows around the game.

const cover = document.querySelector("#cover");
const progress = cover.querySelector("progress");
const message = document.querySelector("#message");
const fullscreenButton = document.querySelector("#fullscreen");

let hasFailed = false;

/** @param {number} bytes How many more have arrived. */
export function showProgress(bytes) {
  progress.max = Number(document.body.dataset.bytes);
  progress.value += bytes;
}

export function showGame() {
  cover.hidden = true;
  fullscreenButton.hidden = !document.fullscreenEnabled;
  fullscreenButton.addEventListener("click", toggleFullscreen);
}

/** @param {string} text An empty one takes the message away. */
export function showMessage(text) {
  message.textContent = text;
  message.hidden = text === "";
}

/** @param {string} text What the page was opened for, in place of a game. */
export function showResult(text) {
  progress.hidden = true;
  showMessage(text);
}

/**
 * Only the first failure is shown, since it is the cause of the others.
 * @param {string} text
 */
export function fail(text) {
  if (!hasFailed) {
    hasFailed = true;
    console.error(text);
    showResult(text);
  }
}

/** The whole page, so that the on-screen controls come along. */
export function toggleFullscreen() {
  const toggled = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  // A frame may not be allowed to.
  toggled?.catch((error) => console.warn(error.message));
}
