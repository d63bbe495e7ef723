// The keyboard and the focus. gl.js reports the pointer.

import { keyName } from "./keys.js";
import { allowSound } from "./sound.js";

const unfocused = document.querySelector("#unfocused");

/** @type {object[]} Each is a `PageEvent` of src/device/desktop/browser.rs. */
let events = [];

/** @param {object} event */
export function report(event) {
  events.push(event);
}

export function takeInput() {
  const taken = events;
  events = [];
  return taken;
}

/**
 * All other keys are the game's. In a frame, the arrows and the space bar would scroll the page around it.
 * @param {KeyboardEvent} event
 */
function isForTheBrowser(event) {
  const isShortcut = event.metaKey || (event.ctrlKey && /^(Key[CLRV]|Minus|Equal|Digit0)$/.test(event.code));
  return isShortcut || (event.ctrlKey && event.shiftKey);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  allowSound();
  if (!isForTheBrowser(event)) {
    event.preventDefault();
  }
  report({
    kind: "key_down",
    name: keyName(event.code),
    character: [...event.key].length === 1 ? event.key : null,
    is_repeat: event.repeat,
    ctrl: event.ctrlKey,
    alt: event.altKey,
    cmd: event.metaKey,
  });
}

/** A frame does not get the keyboard back by itself when a touch on it is kept from becoming a click. */
function takeFocus() {
  window.focus();
  canvas.focus({ preventScroll: true });
}

export function listenForInput() {
  canvas.onkeydown = null;
  canvas.onkeyup = null;
  canvas.onkeypress = null;
  addEventListener("keydown", onKeyDown);
  addEventListener("keyup", (event) => report({ kind: "key_up", name: keyName(event.code) }));

  addEventListener("pointerdown", takeFocus);
  addEventListener("pointerdown", allowSound);
  // A touch counts as leave to make sound only when it ends.
  addEventListener("pointerup", allowSound);
  // A drag goes on outside the frame, and ends wherever the button comes up.
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  addEventListener("contextmenu", (event) => event.preventDefault());

  addEventListener("blur", () => {
    report({ kind: "lost_focus" });
    unfocused.hidden = false;
  });
  addEventListener("focus", () => (unfocused.hidden = true));
  takeFocus();
  unfocused.hidden = document.hasFocus();
}
