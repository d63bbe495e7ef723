// Which keys are the game's, and which keep the meaning that the browser gives them.

/**
 * @typedef {object} KeysInUse As in src/app/in_page.rs.
 * @property {string[]} used_keys
 * @property {boolean} is_designing
 */

/** With Ctrl, these copy, paste, zoom, reload and go to the address. */
const ALWAYS_THE_BROWSERS = /^(Key[CLRV]|Minus|Equal|Digit0)$/;
const FUNCTION_KEY = /^F\d+$/;

/**
 * @param {KeyboardEvent} event
 * @param {string} name Moonbox's name for the key.
 * @param {KeysInUse} inUse
 * @returns {boolean}
 */
export function isTheGames(event, name, inUse) {
  /** @param {string} key */
  const uses = (key) => inUse.used_keys.includes(key);

  if (event.metaKey || (event.ctrlKey && (event.shiftKey || ALWAYS_THE_BROWSERS.test(event.code)))) {
    return false;
  }
  if (FUNCTION_KEY.test(event.code)) {
    return uses(name);
  }
  if (inUse.is_designing) {
    return true;
  }
  if (event.ctrlKey && !uses("left_ctrl") && !uses("right_ctrl")) {
    return false;
  }
  if (event.altKey && !uses("left_alt") && !uses("right_alt")) {
    return false;
  }
  // Even an arrow that has no use must not scroll the page around.
  return name !== "tab" || uses(name);
}
