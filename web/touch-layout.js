// Lays the on-screen controls out beside or below the game, so that they cover none of it. They show on a touch screen,
// until a key is pressed.

import { button, cross, element, releaseAll, stick } from "./touch-controls.js";

/** @import { Button, Report, Stick } from "./touch-controls.js" */

/**
 * @typedef {object} Controls As in src/device/touch.rs.
 * @property {Button[]} buttons
 * @property {Stick[]} sticks
 * @property {Button[]} menu_buttons
 * @property {boolean} can_rewind
 * @property {[number, number]} game_size
 */

/** style.css has each. Of those that give the same picture, the first is taken. */
const LAYOUTS = ["stacked", "strip", "beside"];

/**
 * What one thumb has for play or for the game's menus. Both take up their place at all times, so the picture never jumps.
 * @param {"play" | "menu"} use
 * @param {(HTMLElement | undefined)[]} controls
 * @returns {HTMLElement}
 */
function group(use, controls) {
  const present = controls.filter((control) => control !== undefined);
  return element(`group for-${use}`, present);
}

/**
 * @param {Controls} controls
 * @param {Report} report
 * @returns {HTMLElement[]}
 */
function build({ buttons, sticks, menu_buttons, can_rewind }, report) {
  /** @param {number} index */
  const stickIfUsed = (index) => sticks.filter((it) => it.index === index).map((it) => stick(it, report));
  /** @param {Button[]} all */
  const plain = (all) => all.filter((it) => it.direction === null).map((it) => button(it.label, it.key, report));

  const left = [group("play", [...stickIfUsed(0), cross(buttons, report)]), group("menu", [cross(menu_buttons, report)])];
  const right = [group("play", [...stickIfUsed(1), ...plain(buttons)]), group("menu", plain(menu_buttons))];
  return [
    element("room", []),
    element("side left", left),
    element("side right", right),
    element("system rewind", can_rewind ? [button("Rewind", "backspace", report)] : []),
    element("system menu", [button("Menu", "escape", report)]),
  ];
}

export class TouchLayer {
  #layer;
  #report;
  /** As JSON. */
  #built = "";
  #gameSize = [1, 1];

  /**
   * @param {HTMLElement} layer
   * @param {Report} report
   */
  constructor(layer, report) {
    this.#layer = layer;
    this.#report = report;
    layer.hidden = !matchMedia("(pointer: coarse)").matches;
    addEventListener("touchstart", () => this.#setHidden(false), { capture: true });
    addEventListener("keydown", () => this.#setHidden(true));
    addEventListener("resize", () => this.#arrange());
  }

  /**
   * @param {Controls} controls
   * @param {"play" | "menu" | "nothing"} shown
   */
  show(controls, shown) {
    const json = JSON.stringify(controls);
    if (json !== this.#built) {
      releaseAll();
      this.#built = json;
      this.#gameSize = controls.game_size;
      this.#layer.replaceChildren(...build(controls, this.#report));
      this.#arrange();
    }
    if (shown !== this.#layer.dataset.shown) {
      releaseAll();
      this.#layer.dataset.shown = shown;
    }
  }

  /** @param {boolean} isHidden */
  #setHidden(isHidden) {
    if (this.#layer.hidden !== isHidden) {
      releaseAll();
      this.#layer.hidden = isHidden;
      this.#arrange();
    }
  }

  /**
   * @param {string} layout
   * @param {Element} room
   * @returns {number} How much the game is enlarged in it, or 0 if the controls do not fit.
   */
  #try(layout, room) {
    const layer = this.#layer;
    layer.className = layout;
    if (layer.scrollWidth > layer.clientWidth || layer.scrollHeight > layer.clientHeight) {
      return 0;
    }
    const [width, height] = this.#gameSize;
    return Math.min(room.clientWidth / width, room.clientHeight / height);
  }

  /** Takes the layout with the largest picture, and tells the player what room that leaves. */
  #arrange() {
    const room = this.#layer.querySelector(".room");
    if (this.#layer.hidden || room === null) {
      this.#report({ kind: "room", room: null });
      return;
    }
    const scales = LAYOUTS.map((layout) => this.#try(layout, room));
    this.#layer.className = LAYOUTS[scales.indexOf(Math.max(...scales))];

    const { x, y, width, height } = room.getBoundingClientRect();
    this.#report({ kind: "room", room: [x, y, width, height].map((length) => length * devicePixelRatio) });
  }
}
