// Reads the definitions that lua-language-server gets too, in src/script/moonbox.lua.

/**
 * @typedef {object} Entry A field or a function.
 * @property {string} name
 * @property {string} detail Its type, or its parameters.
 * @property {string} doc
 * @property {string[]} [parameters] A function's types.
 * @property {string} [returns]
 */

/** @typedef {Map<string, Entry[]>} Api By the name of their class. The globals have none. */

/** A type has spaces only inside brackets, and after a comma or a colon. */
const TYPE_AND_DOC = /^((?:\{[^}]*\}|\([^)]*\)|<[^>]*>|[,:] |\S)+) ?(.*)$/;

/**
 * @param {string} definitions
 * @returns {Api}
 */
export function parseApi(definitions) {
  /** @type {Api} */
  const api = new Map();
  /** @type {[string, string][]} */
  const heirs = [];
  const entriesOf = (/** @type {string} */ name) => api.get(name) ?? api.set(name, []).get(name) ?? [];

  for (const paragraph of definitions.split(/\n\s*\n/)) {
    const tagged = (/** @type {string} */ tag) => [...paragraph.matchAll(new RegExp(`^---@${tag} (.*)$`, "gm"))];
    const [, className, parent] = /^---@class moonbox\.(\w+)(?:: moonbox\.(\w+))?/m.exec(paragraph) ?? [];
    if (parent !== undefined) {
      heirs.push([className, parent]);
    }
    for (const [, field] of tagged("field")) {
      const [, name, rest] = /^(\w+)\?? (.*)$/.exec(field) ?? [];
      const [, detail, doc] = TYPE_AND_DOC.exec(rest ?? "") ?? [];
      if (detail !== undefined) {
        entriesOf(className).push({ name, detail, doc });
      }
    }

    const [, owner = "", name, detail] = /^function (?:(\w+):)?(\w+)(\(.*\)) end$/m.exec(paragraph) ?? [];
    if (name !== undefined) {
      const doc = [...paragraph.matchAll(/^---([^@].*)$/gm)].map(([, line]) => line).join(" ");
      const parameters = tagged("param").map(([, parameter]) => parameter);
      entriesOf(owner).push({ name, detail, doc, parameters, returns: tagged("return").at(0)?.[1] });
    }
  }
  for (const [heir, parent] of heirs) {
    const own = entriesOf(heir);
    own.push(...entriesOf(parent).filter((entry) => own.every((it) => it.name !== entry.name)));
  }
  return api;
}

/**
 * @param {Api} api
 * @param {string} type
 * @returns {Entry[]} Those of the first class that it names, and that has any.
 */
export function membersOf(api, type) {
  const classes = [...type.matchAll(/moonbox\.(\w+)/g)].map(([, name]) => api.get(name) ?? []);
  return classes.find((entries) => entries.length > 0) ?? [];
}
