// What the studio asks and tells.

import { button, byId, make } from "./dom.js";

/**
 * Enter presses the first button, and Esc none.
 * @param {string} title
 * @param {(Node | string)[]} body
 * @param {HTMLButtonElement[]} buttons
 * @returns {HTMLDialogElement}
 */
export function showDialog(title, body, buttons = []) {
  const close = button(buttons.length === 0 ? "Close" : "Cancel", () => dialog.close());
  const form = make("form", { method: "dialog" }, make("h2", {}, title), ...body, make("nav", {}, ...buttons, close));
  const dialog = make("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A button that closes its dialog too.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 * @returns {HTMLButtonElement}
 */
export function answer(label, onclick, className = "main") {
  return make("button", { className, onclick }, label);
}

/**
 * @param {string} title
 * @param {string} value
 * @param {(name: string) => string | undefined} take Gives the reason if it will not take the name.
 * @param {string} [refusal] Of the last name.
 */
export function askForName(title, value, take, refusal = "") {
  const input = make("input", { value, ariaLabel: title, spellcheck: false });
  const why = make("p", { className: "error", role: "alert" }, refusal);
  const dialog = showDialog(title, [input, why], [make("button", { className: "main" }, "OK")]);
  input.setSelectionRange(value.lastIndexOf("/") + 1, value.includes(".") ? value.lastIndexOf(".") : value.length);
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    // First, so that the focus stays where `take` puts it.
    dialog.close();
    const reason = take(input.value.trim().normalize());
    if (reason !== undefined) {
      askForName(title, input.value, take, reason);
    }
  });
}

/** @param {(Node | string)[]} parts What has just happened, under the editor. */
export function showStatus(...parts) {
  byId("status", HTMLElement).replaceChildren(...parts);
}

/** @type {Map<string, (Node | string)[]>} */
const troubles = new Map();

/**
 * Across the top, until it is called for the same topic with no parts.
 * @param {string} topic
 * @param {(Node | string)[]} parts
 */
export function showTrouble(topic, ...parts) {
  troubles.set(topic, parts);
  const [first] = [...troubles.values()].filter((it) => it.length > 0);
  const banner = byId("trouble", HTMLElement);
  banner.hidden = first === undefined;
  banner.replaceChildren(...(first ?? []));
}
