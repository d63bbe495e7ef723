// The keyboard and the focus. gl.js reports the pointer.

import { followFocus } from "./focus.js";
import { isTheGames } from "./key-claims.js";
import { keyName } from "./keys.js";
import { allowSound } from "./sound.js";
import { TouchLayer } from "./touch-layout.js";

const touchLayer = new TouchLayer(document.querySelector("#touch"), report);

/** The last `PageState` of src/app/in_page.rs. */
let state = { used_keys: [], is_designing: false };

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

/** @param {object} newest */
export function followState(newest) {
  state = newest;
  touchLayer.show(state.touch_controls, state.shown);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  allowSound();
  const name = keyName(event.code);
  if (isTheGames(event, name, state)) {
    event.preventDefault();
  }
  report({
    kind: "key_down",
    name,
    character: [...event.key].length === 1 ? event.key : null,
    is_repeat: event.repeat,
    ctrl: event.ctrlKey,
    alt: event.altKey,
    cmd: event.metaKey,
  });
}

/** @param {KeyboardEvent} event */
function onKeyUp(event) {
  // On macOS, a key that comes up while Cmd is down is never reported.
  report(event.key === "Meta" ? { kind: "all_keys_up" } : { kind: "key_up", name: keyName(event.code) });
}

export function listenForInput() {
  canvas.onkeydown = null;
  canvas.onkeyup = null;
  canvas.onkeypress = null;
  addEventListener("keydown", onKeyDown);
  addEventListener("keyup", onKeyUp);

  addEventListener("pointerdown", allowSound);
  // A touch counts as leave to make sound only when it ends.
  addEventListener("pointerup", allowSound);
  // A drag goes on outside the frame, and ends wherever the button comes up.
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  addEventListener("contextmenu", (event) => event.preventDefault());

  followFocus(canvas, document.querySelector("#unfocused"), report);
}
