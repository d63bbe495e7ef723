// On-screen controls. They show on a touch screen, until a key is pressed.

import { report } from "./input.js";

/** @typedef {{ label: string, key: string }} Button */
/** @typedef {{ buttons: Button[], sticks: number[], can_rewind: boolean }} Controls As in src/device/touch.rs. */

const ARROWS = { left: "\u25c0\ufe0e", right: "\u25b6\ufe0e", up: "\u25b2", down: "\u25bc" };

const layer = document.querySelector("#touch");
/** @type {Set<() => void>} Each lets go of a control that is held. */
const releases = new Set();

layer.hidden = !matchMedia("(pointer: coarse)").matches;
addEventListener("touchstart", () => (layer.hidden = false), { capture: true });
addEventListener("keydown", () => (layer.hidden = true));

/**
 * @param {string} classes
 * @param {(Node | string)[]} children A string becomes text.
 */
function element(classes, children) {
  const made = document.createElement("div");
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} control
 * @param {(event: PointerEvent) => void} onHold Called when a finger comes down on it, and whenever that moves.
 * @param {() => void} onRelease
 */
function followFinger(control, onHold, onRelease) {
  const release = () => {
    if (releases.delete(release)) {
      control.classList.remove("held");
      onRelease();
    }
  };
  control.addEventListener("pointerdown", (event) => {
    control.setPointerCapture(event.pointerId);
    control.classList.add("held");
    releases.add(release);
    onHold(event);
  });
  control.addEventListener("pointermove", (event) => releases.has(release) && onHold(event));
  control.addEventListener("lostpointercapture", release);
}

/**
 * @param {string} label
 * @param {string} key
 */
function button(label, key) {
  const control = element("control", [label]);
  control.role = "button";
  followFinger(
    control,
    (event) => event.type === "pointerdown" && report({ kind: "button", name: key, down: true }),
    () => report({ kind: "button", name: key, down: false }),
  );
  return control;
}

/** @param {number} index 0 for the left one, and 1 for the right. */
function stick(index) {
  const knob = element("knob", []);
  const control = element("control stick", [knob]);
  const tilt = (x, y) => {
    const length = Math.max(1, Math.hypot(x, y));
    knob.style.translate = `${(60 * x) / length}% ${(60 * y) / length}%`;
    report({ kind: "stick", stick: index, x: x / length, y: y / length });
  };
  const onHold = (event) => {
    const area = control.getBoundingClientRect();
    // A thumb reaches full tilt well before the rim.
    const reach = area.width / 3;
    tilt((event.clientX - area.x - area.width / 2) / reach, (event.clientY - area.y - area.height / 2) / reach);
  };
  followFinger(control, onHold, () => tilt(0, 0));
  return control;
}

/**
 * Puts the first button for each direction on a cross, for the left thumb.
 * @param {Button[]} buttons
 * @returns {{ cross: HTMLElement, others: HTMLElement[] }}
 */
function arrange(buttons) {
  const arms = new Map();
  const others = [];
  for (const { label, key } of buttons) {
    const direction = label.split(" ").at(-1);
    if (Object.hasOwn(ARROWS, direction) && !arms.has(direction)) {
      const arm = button(ARROWS[direction], key);
      arm.ariaLabel = label;
      arm.style.gridArea = direction;
      arms.set(direction, arm);
    } else {
      others.push(button(label, key));
    }
  }
  return { cross: element("cross", [...arms.values()]), others };
}

/** @param {Controls} controls */
export function showTouchControls({ buttons, sticks, can_rewind }) {
  for (const release of releases) {
    release();
  }
  const { cross, others } = arrange(buttons);
  const stickIfUsed = (index) => (sticks.includes(index) ? [stick(index)] : []);
  const rewind = can_rewind ? [button("Rewind", "backspace")] : [];
  layer.replaceChildren(
    element("side left", [...stickIfUsed(0), cross]),
    element("side right", [...stickIfUsed(1), ...others]),
    element("top", [...rewind, button("Enter", "enter"), button("Menu", "escape")]),
  );
}
