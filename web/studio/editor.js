// CodeMirror, with a state for each file, so that each keeps its cursor and what it has to undo.

import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { parseApi } from "./api.js";
import { completer, helper } from "./completion.js";

/** @import { Diagnostic } from "@codemirror/lint" */
/** @import { Extension, Text } from "@codemirror/state" */
/** @import { Problem } from "./problems.js" */

const COLORS = HighlightStyle.define([
  { tag: tags.keyword, color: "#c79bff" },
  { tag: tags.string, color: "#8fe3a8" },
  { tag: [tags.number, tags.atom], color: "#ffd166" },
  { tag: tags.comment, color: "#8f96b3" },
  { tag: [tags.standard(tags.variableName), tags.propertyName], color: "#7dd3ff" },
]);

/**
 * No choice is made beforehand, since Enter would then replace a word that was typed in full.
 * @param {EditorView} view
 */
function completeWithTab(view) {
  if (selectedCompletion(view.state) === null) {
    moveCompletionSelection(true)(view);
  }
  return acceptCompletion(view);
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {{ from: number, to: number, insert: string }} The least that must change, so that the cursor stays.
 */
function difference(before, after) {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before[start] === after[start]) {
    start += 1;
  }
  let end = 0;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) {
    end += 1;
  }
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/**
 * @param {Text} doc
 * @param {number} number It may be past the end by now.
 */
function lineOf(doc, number) {
  return doc.line(Math.min(Math.max(number, 1), doc.lines));
}

/**
 * @param {Text} doc
 * @param {Problem} problem
 * @returns {Diagnostic}
 */
function diagnosticOf(doc, { is_warning, message, help, line, columns }) {
  const { from, text } = lineOf(doc, line ?? 1);
  const whole = [text.length - text.trimStart().length, text.length];
  const [start, end] = (columns ?? whole).map((column) => from + Math.min(column, text.length));
  const severity = is_warning ? "warning" : "error";
  return { from: start, to: end, severity, message: help === null ? message : `${message}\n${help}` };
}

export class Editor {
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  #path = "";
  #view;
  /** @type {Extension} */
  #forAll;
  /** @type {Extension} */
  #forLua;

  /**
   * @param {HTMLElement} parent
   * @param {string} definitions
   * @param {(path: string, text: string) => void} onTyped
   */
  constructor(parent, definitions, onTyped) {
    this.#view = new EditorView({ parent });
    const api = parseApi(definitions);
    this.#forLua = [
      StreamLanguage.define(lua),
      autocompletion({ override: [completer(api)], selectOnOpen: false, icons: false }),
      hoverTooltip(helper(api)),
    ];
    this.#forAll = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      keymap.of([{ key: "Tab", run: completeWithTab }, indentWithTab, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote))) {
          onTyped(this.#path, state.doc.toString());
        }
      }),
    ];
  }

  /**
   * Also for a new version of the file that is shown. Undo does not take that back, since it may be another's work.
   * @param {string} path
   * @param {string} text
   * @param {boolean} isEditable
   */
  show(path, text, isEditable) {
    const view = this.#view;
    if (path !== this.#path || view.state.readOnly === isEditable) {
      this.#states.set(this.#path, view.state);
      this.#path = path;
      const known = this.#states.get(path);
      view.setState(known?.readOnly === !isEditable ? known : this.#newState(path, text, isEditable));
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    view.dispatch({ changes: difference(view.state.doc.toString(), text), annotations });
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    const { state } = this.#view;
    const diagnostics = problems.map((problem) => diagnosticOf(state.doc, problem));
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** @param {number} number */
  goTo(number) {
    const { from, text } = lineOf(this.#view.state.doc, number);
    const anchor = from + text.length - text.trimStart().length;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
  }

  focus() {
    window.focus();
    this.#view.focus();
  }

  /**
   * @param {string} path
   * @param {string} doc
   * @param {boolean} isEditable
   */
  #newState(path, doc, isEditable) {
    const isLua = /\.lua$/i.test(path);
    const isToml = /\.toml$/i.test(path);
    const language = [isLua ? this.#forLua : [], isToml ? StreamLanguage.define(toml) : []];
    return EditorState.create({ doc, extensions: [this.#forAll, language, EditorState.readOnly.of(!isEditable)] });
  }
}
