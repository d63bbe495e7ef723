// A path begins with the name of its pack, as in `rocks/art/boulder.png`.

/** As `harmless` in src/pack/paths.rs has it. */
const LONGEST_NAME = 50;
const NOT_IN_A_NAME = /[\\/:*?"<>|\p{Cc}]/u;

/** @param {string} path */
export function packOf(path) {
  return path.slice(0, path.indexOf("/"));
}

/** @param {string} path */
export function insideItsPack(path) {
  return path.slice(path.indexOf("/") + 1);
}

/**
 * Names match whatever their letter case, and however their accents are encoded.
 * @param {string} name
 */
export function folded(name) {
  return name.normalize().toLowerCase();
}

/**
 * @param {string} name Of one file, folder or mod.
 * @returns {string | undefined} Why some system would not take it.
 */
export function faultOfName(name) {
  if (name === "" || name.length > LONGEST_NAME) {
    return `A name has from 1 to ${LONGEST_NAME} characters.`;
  }
  if (NOT_IN_A_NAME.test(name)) {
    return 'A name cannot have any of \\ / : * ? " < > |.';
  }
  return /^[. ]|[. ]$/.test(name) ? "A name cannot begin or end with a dot or a space." : undefined;
}

/**
 * @param {(number: number) => string} numbered Gives a name for each number from 1 on.
 * @param {string[]} taken
 * @returns {string} The first that is free.
 */
export function firstFree(numbered, taken) {
  const known = new Set(taken.map(folded));
  let number = 1;
  while (known.has(folded(numbered(number)))) {
    number += 1;
  }
  return numbered(number);
}

/**
 * Moonbox runs no script that is named so.
 * @param {string} path
 * @param {string[]} taken
 */
export function conflictedCopyOf(path, taken) {
  return firstFree((number) => path.replace(/(\.[^./]*)?$/, ` (conflicted copy ${number})$&`), taken);
}
