// A browser may take the WebGL context away at any time. What comes back holds nothing of what was in it.

/** @type {number | undefined} */
let current = 0;
let restored = 0;

/** @returns {number | undefined} Another number for each context, and none while there is no context. */
export function graphicsContext() {
  return current;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} onLost
 * @param {() => void} onRestored
 */
export function followGraphics(canvas, onLost, onRestored) {
  canvas.addEventListener("webglcontextlost", (event) => {
    // Otherwise it never comes back.
    event.preventDefault();
    current = undefined;
    onLost();
  });
  canvas.addEventListener("webglcontextrestored", () => {
    restored += 1;
    current = restored;
    onRestored();
  });
}
