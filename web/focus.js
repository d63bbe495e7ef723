// The game has the keyboard only once it is clicked, so that a page around it keeps its keys and its scrolling.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} overlay Lies over the game while that has no focus, and so takes the click that brings it back.
 * @param {(event: object) => void} report
 */
export function followFocus(canvas, overlay, report) {
  // A frame does not get the keyboard by itself when a touch on it is kept from becoming a click.
  const takeFocus = () => {
    window.focus();
    canvas.focus({ preventScroll: true });
  };
  const onBlur = () => {
    report({ kind: "lost_focus" });
    overlay.hidden = false;
  };

  // Not before now, since gl.js would have taken the focus as it loaded.
  canvas.tabIndex = 0;
  addEventListener("blur", onBlur);
  addEventListener("focus", () => {
    overlay.hidden = true;
  });
  // A finger that scrolls the page around gives no `mousedown`.
  overlay.addEventListener("mousedown", (event) => {
    event.preventDefault();
    takeFocus();
    overlay.hidden = true;
    report({ kind: "clicked_back" });
  });

  const isInFrame = window !== window.top;
  if (!isInFrame || document.hasFocus()) {
    takeFocus();
  }
  if (!document.hasFocus()) {
    onBlur();
  }
}
