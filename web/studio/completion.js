// Which names of the API fit at a place in a script, for completion and for help under the pointer.

import { membersOf } from "./api.js";
import { make } from "./dom.js";

/** @import { CompletionSource } from "@codemirror/autocomplete" */
/** @import { EditorState } from "@codemirror/state" */
/** @import { HoverTooltipSource } from "@codemirror/view" */
/** @import { Api, Entry } from "./api.js" */

/** The names that the manual gives to what a callback is handed. Any other is taken for an entity. */
const CLASS_OF = { world: "World", w: "World", draw: "Draw", t: "Test", contact: "Contact", task: "Task" };
const LIBRARIES = ["math", "string", "table", "utf8", "coroutine"];
/** In characters. A declaration that begins further up is taken for none. */
const FARTHEST_LOOK = 50000;

/** A comment or a text, closed or not; a word; or any other character. */
const TOKEN = /(?:--)?\[(=*)\[[^]*?(?:\]\1\]|$)|--.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+|\S/g;
const IS_OPEN_TEXT = /^(--(?!\[=*\[)|(--)?\[=*\[(?![^]*\]=*\]$)|"(\\.|[^"\\])*$|'(\\.|[^'\\])*$)/;
const OPENERS = ["{", "(", "function", "if", "do", "repeat"];
const CLOSERS = ["}", ")", "end", "until"];

/**
 * @param {Entry[]} entries
 * @param {string | undefined} name
 */
function named(entries, name) {
  return entries.find((entry) => entry.name === name);
}

/**
 * @param {Api} api
 * @param {string[]} tokens
 * @param {number} end Where a name would come.
 * @returns {Entry[]} The members of what stands before a dot or a colon there, or else the globals.
 */
function reachable(api, tokens, end) {
  if (tokens[end - 1] !== "." && tokens[end - 1] !== ":") {
    return api.get("") ?? [];
  }
  const owner = tokens[end - 2] ?? "";
  if (tokens[end - 3] === "." && owner !== "world") {
    return membersOf(api, named(reachable(api, tokens, end - 2), owner)?.detail ?? "");
  }
  const [, className = "Entity"] = Object.entries(CLASS_OF).find(([name]) => name === owner) ?? [];
  return LIBRARIES.includes(owner) || owner === "." ? [] : (api.get(className) ?? []);
}

/**
 * @param {Api} api
 * @param {string[]} tokens
 * @param {number[]} open The places of the brackets and blocks that are not closed. The last is a table's.
 * @returns {Entry[]} The fields that this table may have.
 */
function fieldsOf(api, tokens, open) {
  const [brace, outer] = [open.at(-1) ?? 0, open.at(-2) ?? -1];
  const before = tokens[brace - 1] ?? "";
  if (before === "=") {
    const siblings = tokens[outer] === "{" ? fieldsOf(api, tokens, open.slice(0, -1)) : [];
    return membersOf(api, named(siblings, tokens[brace - 2])?.detail ?? "");
  }
  if (/^["']/.test(before)) {
    const declaration = tokens[brace - 2] === "patch" ? (/game/.test(before) ? "game" : "entity") : tokens[brace - 2];
    const entry = named(api.get("") ?? [], declaration);
    return membersOf(api, `${entry?.parameters} ${entry?.returns}`);
  }
  const call = /^\w/.test(before) ? brace - 1 : outer - 1;
  const callee = named(reachable(api, tokens, call), tokens[call]);
  return membersOf(api, callee?.parameters?.at(-1) ?? "");
}

/**
 * @param {Api} api
 * @param {EditorState} state
 * @param {number} start Of a word.
 * @returns {{ entries: Entry[], isKey: boolean }}
 */
function namesAt(api, state, start) {
  const text = state.sliceDoc(Math.max(0, start - FARTHEST_LOOK), start);
  const all = [...text.matchAll(TOKEN)];
  const last = all.at(-1);
  if (last && last.index + last[0].length === text.length && IS_OPEN_TEXT.test(last[0])) {
    return { entries: [], isKey: false };
  }
  const tokens = all.map(([token]) => token).filter((token) => !token.startsWith("--"));
  /** @type {number[]} */
  const open = [];
  tokens.forEach((token, place) => {
    if (OPENERS.includes(token)) {
      open.push(place);
    } else if (CLOSERS.includes(token)) {
      open.pop();
    }
  });

  const beginsAnItem = tokens[open.at(-1) ?? -1] === "{" && ["{", ",", ";"].includes(tokens.at(-1) ?? "");
  const fields = beginsAnItem ? fieldsOf(api, tokens, open) : [];
  if (fields.length > 0) {
    return { entries: fields, isKey: true };
  }
  const isCall = tokens.at(-1) !== ".";
  const entries = reachable(api, tokens, tokens.length).filter((entry) => isCall === (entry.parameters !== undefined));
  return { entries, isKey: false };
}

/** @param {Entry} entry */
function helpFor({ name, detail, doc, parameters }) {
  const signature = parameters ? name + detail : `${name}: ${detail.replaceAll("moonbox.", "")}`;
  return make("div", { className: "help" }, make("code", {}, signature), doc);
}

/**
 * @param {Api} api
 * @returns {CompletionSource}
 */
export function completer(api) {
  return (context) => {
    const from = context.matchBefore(/\w+/)?.from ?? context.pos;
    if (!context.explicit && !context.matchBefore(/[a-z_]\w*[.:]?/i)) {
      return null;
    }
    const { entries, isKey } = namesAt(api, context.state, from);
    const options = entries.map((entry) => ({
      label: entry.name,
      apply: isKey ? `${entry.name} = ` : entry.name,
      detail: entry.parameters && entry.detail,
      info: () => helpFor(entry),
    }));
    return { from, options, validFor: /^\w*$/ };
  };
}

/**
 * @param {Api} api
 * @returns {HoverTooltipSource}
 */
export function helper(api) {
  return ({ state }, place) => {
    const word = state.wordAt(place);
    const entry = word && named(namesAt(api, state, word.from).entries, state.sliceDoc(word.from, word.to));
    return entry ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: helpFor(entry) }) } : null;
  };
}
