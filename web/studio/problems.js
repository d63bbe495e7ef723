// Errors and warnings, as the lists show them.

import { button, make } from "./dom.js";
import { insideItsPack } from "./paths.js";

/**
 * @typedef {object} Problem As in src/player/studio/problem.rs.
 * @property {boolean} is_warning
 * @property {string} message
 * @property {string | null} help
 * @property {string | null} file
 * @property {number | null} line
 * @property {[number, number] | null} columns
 * @property {string[]} notes
 */

/** @typedef {(file: string, line: number) => unknown} ShowLine */

/**
 * @param {Problem} problem
 * @param {ShowLine} [showLine]
 * @returns {HTMLLIElement}
 */
export function describe({ is_warning, message, help, file, line, notes }, showLine) {
  const item = make("li", {});
  if (file?.includes("/")) {
    const place = insideItsPack(file) + (line === null ? "" : `:${line}`);
    item.append(showLine ? button(place, () => showLine(file, line ?? 1), "link") : place, " ");
  }
  item.append(make("span", { className: is_warning ? "warning" : "error" }, message));
  for (const remark of help === null ? notes : [...notes, help]) {
    item.append(make("div", { className: "dim" }, remark));
  }
  return item;
}
