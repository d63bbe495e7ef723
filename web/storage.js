// The game's files, in the browser's storage. A site such as itch.io gives all its games one, so each has a prefix.

let prefix = "";

/** @param {string} game */
export function useThatOf(game) {
  prefix = `moonbox/${game}/`;
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function read(name) {
  try {
    return localStorage.getItem(prefix + name) ?? undefined;
  } catch {
    // The storage is blocked, which the player is told at the first write.
    return undefined;
  }
}

/**
 * @param {() => void} change
 * @returns {string | undefined} Why it failed.
 */
function attempt(change) {
  try {
    change();
    return undefined;
  } catch (error) {
    return `the browser's storage is full or blocked (${error.name})`;
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
export function write(name, text) {
  return attempt(() => localStorage.setItem(prefix + name, text));
}

/**
 * @param {string} from
 * @param {string} to
 */
export function rename(from, to) {
  return attempt(() => {
    localStorage.setItem(prefix + to, localStorage.getItem(prefix + from));
    localStorage.removeItem(prefix + from);
  });
}
