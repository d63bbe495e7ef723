// Moonbox's names for the places on a keyboard.

const IRREGULAR = {
  Quote: "apostrophe",
  Backquote: "grave",
  IntlBackslash: "extra_key",
  BracketLeft: "left_bracket",
  BracketRight: "right_bracket",
  ShiftLeft: "left_shift",
  ShiftRight: "right_shift",
  ControlLeft: "left_ctrl",
  ControlRight: "right_ctrl",
  AltLeft: "left_alt",
  AltRight: "right_alt",
  PageUp: "page_up",
  PageDown: "page_down",
};

/**
 * The player ignores a name that it does not know.
 * @param {string} code A keyboard event's, such as `KeyA`, `ArrowUp` or `Numpad1`.
 */
export function keyName(code) {
  return IRREGULAR[code] ?? code.replace(/^(Key|Digit|Arrow)/, "").replace(/^Numpad/, "kp_").toLowerCase();
}
