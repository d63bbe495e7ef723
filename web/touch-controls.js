// The elements that a thumb works: a button, a stick and a cross.

/** @typedef {(event: object) => void} Report Takes a `PageEvent` of src/device/desktop/browser.rs. */
/** @typedef {"left" | "right" | "up" | "down"} Direction */
/** @typedef {{ label: string, key: string, direction: Direction | null }} Button As in src/device/touch.rs. */
/** @typedef {{ label: string, index: number }} Stick */
/** @typedef {{ x: number, y: number }} Tilt From the middle of a control. Its rim is at 1. */

const ARMS = {
  left: { arrow: "\u25c0\ufe0e", x: -1, y: 0 },
  right: { arrow: "\u25b6\ufe0e", x: 1, y: 0 },
  up: { arrow: "\u25b2", x: 0, y: -1 },
  down: { arrow: "\u25bc", x: 0, y: 1 },
};
/** A thumb this near the middle of the cross presses nothing. */
const DEAD_ZONE = 0.15;
/** The cosine of the widest angle between a thumb and an arm that it presses. Corners press two arms. */
const WIDEST_ANGLE = 0.5;
/** A thumb reaches a stick's full tilt well before the rim. */
const STICK_REACH = 0.66;
/** In percent of the knob's size. */
const KNOB_TRAVEL = 60;

/** @type {Set<() => void>} Each lets go of a control that is held. */
const releases = new Set();

export function releaseAll() {
  for (const release of releases) {
    release();
  }
}

/**
 * @param {string} classes
 * @param {(Node | string)[]} children A string becomes text.
 * @returns {HTMLElement}
 */
export function element(classes, children) {
  const made = document.createElement("div");
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} control
 * @param {(tilt: Tilt | undefined) => void} onChange Hears where the finger is, and at last that it is gone.
 */
function followFinger(control, onChange) {
  const release = () => {
    if (releases.delete(release)) {
      onChange(undefined);
    }
  };
  /** @param {PointerEvent} event */
  const hold = (event) => {
    const area = control.getBoundingClientRect();
    const x = (2 * (event.clientX - area.x)) / area.width - 1;
    const y = (2 * (event.clientY - area.y)) / area.height - 1;
    onChange({ x, y });
  };
  control.addEventListener("pointerdown", (event) => {
    control.setPointerCapture(event.pointerId);
    releases.add(release);
    hold(event);
  });
  control.addEventListener("pointermove", (event) => {
    if (releases.has(release)) {
      hold(event);
    }
  });
  control.addEventListener("lostpointercapture", release);
  // Otherwise the browser adds a click, on whatever has come in the control's place by then.
  control.addEventListener("touchend", (event) => event.preventDefault());
}

/**
 * @param {HTMLElement} face
 * @param {string} key
 * @param {boolean} isDown
 * @param {Report} report
 */
function press(face, key, isDown, report) {
  if (face.classList.contains("held") !== isDown) {
    face.classList.toggle("held", isDown);
    report({ kind: "button", name: key, down: isDown });
  }
}

/**
 * @param {string} label
 * @param {string} key
 * @param {Report} report
 * @returns {HTMLElement}
 */
export function button(label, key, report) {
  const control = element("control button", [label]);
  control.role = "button";
  followFinger(control, (tilt) => press(control, key, tilt !== undefined, report));
  return control;
}

/**
 * @param {Stick} stick
 * @param {Report} report
 * @returns {HTMLElement}
 */
export function stick({ label, index }, report) {
  const knob = element("knob", [label]);
  const control = element("control stick", [knob]);
  followFinger(control, (tilt = { x: 0, y: 0 }) => {
    const length = Math.max(STICK_REACH, Math.hypot(tilt.x, tilt.y));
    const x = tilt.x / length;
    const y = tilt.y / length;
    knob.style.translate = `${KNOB_TRAVEL * x}% ${KNOB_TRAVEL * y}%`;
    report({ kind: "stick", stick: index, x, y });
  });
  return control;
}

/**
 * One control for all the directions, so that a thumb can slide from one to the next.
 * @param {Button[]} buttons Those that have no direction are left out.
 * @param {Report} report
 * @returns {HTMLElement | undefined}
 */
export function cross(buttons, report) {
  const arms = buttons.flatMap(({ label, key, direction }) => {
    if (direction === null) {
      return [];
    }
    const face = element(`arm ${direction}`, [ARMS[direction].arrow]);
    face.role = "button";
    face.ariaLabel = label;
    return [{ face, key, ...ARMS[direction] }];
  });
  if (arms.length === 0) {
    return undefined;
  }

  const goesSideways = arms.some((arm) => arm.x !== 0);
  const goesUpAndDown = arms.some((arm) => arm.y !== 0);
  const faces = arms.map((arm) => arm.face);
  const control = element("cross", faces);
  control.classList.toggle("row", !goesUpAndDown);
  control.classList.toggle("column", !goesSideways);
  followFinger(control, (tilt = { x: 0, y: 0 }) => {
    const x = goesSideways ? tilt.x : 0;
    const y = goesUpAndDown ? tilt.y : 0;
    const length = Math.hypot(x, y);
    for (const arm of arms) {
      const isDown = length > DEAD_ZONE && (x * arm.x + y * arm.y) / length > WIDEST_ANGLE;
      press(arm.face, arm.key, isDown, report);
    }
  });
  return control;
}
