// The game's files, in the browser's storage. src/storage/folder.rs gives them their names.

/**
 * @template T
 * @param {() => T} look
 * @returns {T | undefined} Nothing if the storage is blocked, which the player is told at the first write.
 */
function unlessBlocked(look) {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** @param {string} name */
export function read(name) {
  return unlessBlocked(() => localStorage.getItem(name) ?? undefined);
}

/**
 * The rest of each name that begins with the prefix.
 * @param {string} prefix
 */
export function list(prefix) {
  const names = unlessBlocked(() => Object.keys(localStorage)) ?? [];
  return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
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
  return attempt(() => localStorage.setItem(name, text));
}

/**
 * @param {string} from
 * @param {string} to
 */
export function rename(from, to) {
  return attempt(() => {
    localStorage.setItem(to, localStorage.getItem(from));
    localStorage.removeItem(from);
  });
}

/** @param {string} name */
export function remove(name) {
  return attempt(() => localStorage.removeItem(name));
}
