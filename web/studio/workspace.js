// The files as the page has them. Each change goes on to a store, which others may write too: a second tab, or an editor
// on the same folder. Neither side's work ever replaces the other's.

import { merge } from "node-diff3";
import { showStatus, showTrouble } from "./dialogs.js";
import { messageOf } from "./dom.js";
import { conflictedCopyOf, folded, packOf } from "./paths.js";
import { encodeLike, textOf } from "./text.js";

/** @import { Bytes } from "./text.js" */

/** @typedef {[path: string, bytes: Bytes | undefined]} Change With no bytes, the file is gone. */
/** @typedef {(paths: string[], isTyped: boolean) => void} Listener */

/**
 * @typedef {object} Store
 * @property {number} pause How many milliseconds typing must rest before it is written.
 * @property {string} advice For when it cannot be written.
 * @property {(path: string) => Promise<Bytes | undefined>} read
 * @property {(path: string, old: Bytes | undefined, bytes: Bytes | undefined) => Promise<boolean>} replace
 *   Does nothing and gives false, unless it still has `old`.
 */

/** Stands for the bytes of a file that is past the limits. */
export const TOO_LARGE = new Uint8Array(0);

const RETRY_MILLISECONDS = 2000;

/**
 * @param {Bytes | undefined} a
 * @param {Bytes | undefined} b
 */
export function isSame(a, b) {
  if (a === b || a === undefined || b === undefined || a === TOO_LARGE || b === TOO_LARGE) {
    return a === b;
  }
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/**
 * @param {Bytes} ours
 * @param {Bytes | undefined} base
 * @param {Bytes} theirs
 * @returns {Bytes | undefined} With the changes of both, unless those are to the same lines or it is no text.
 */
function merged(ours, base, theirs) {
  const [a, original, b] = [ours, base, theirs].map((bytes) => bytes && textOf(bytes)?.split("\n"));
  if (a === undefined || original === undefined || b === undefined) {
    return undefined;
  }
  const { conflict, result } = merge(a, original, b);
  return conflict ? undefined : encodeLike(theirs, result.join("\n"));
}

/**
 * @param {Map<string, Bytes>} files
 * @param {Change} change
 */
function apply(files, [path, bytes]) {
  if (bytes === undefined) {
    files.delete(path);
  } else {
    files.set(path, bytes);
  }
}

export class Workspace {
  #store;
  /** @type {Map<string, Bytes>} */
  #files = new Map();
  /** @type {Map<string, Bytes>} As the store was last seen to have them. */
  #stored = new Map();
  /** @type {Set<string>} */
  #unstored = new Set();
  /** @type {Map<string, string>} A file that has moved stays in its old place until its new one is stored. */
  #movedTo = new Map();
  /** @type {Listener[]} */
  #listeners = [];
  /** The store does one thing at a time, so that no answer is older than one before it. */
  #queue = Promise.resolve();
  #timer = 0;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    addEventListener("beforeunload", (event) => {
      if (!this.isStored) {
        event.preventDefault();
      }
    });
  }

  get isStored() {
    return this.#unstored.size === 0;
  }

  /** @param {Listener} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {string} path */
  get(path) {
    return this.#files.get(path);
  }

  /**
   * @param {string} [pack] All, unless it is given.
   * @returns {string[]}
   */
  paths(pack) {
    return [...this.#files.keys()].filter((path) => pack === undefined || packOf(path) === pack).sort();
  }

  /**
   * @param {string} name As a script or a message may write it.
   * @returns {string | undefined}
   */
  find(name) {
    const wanted = folded(name.replaceAll("\\", "/").replaceAll("/./", "/"));
    return this.#files.has(name) ? name : this.paths().find((path) => folded(path) === wanted);
  }

  /** @param {Change[]} files Those that are stored already, or are never to be. */
  adopt(files) {
    for (const file of files) {
      apply(this.#files, file);
      apply(this.#stored, file);
    }
    this.#tell(files, false);
  }

  /**
   * @param {Change[]} changes
   * @param {boolean} [isTyped]
   */
  change(changes, isTyped = false) {
    for (const [path, bytes] of changes) {
      apply(this.#files, [path, bytes]);
      this.#unstored.add(path);
    }
    this.#tell(changes, isTyped);
    this.#storeAfter(isTyped ? this.#store.pause : 0);
  }

  /** @param {[from: string, to: string][]} moves */
  move(moves) {
    /** @type {Change[]} */
    const changes = [];
    for (const [from, to] of moves) {
      // On some disks, names that differ only in their letter case are one file.
      if (folded(from) !== folded(to)) {
        this.#movedTo.set(from, to);
      }
      changes.push([from, undefined], [to, this.get(from)]);
    }
    this.change(changes);
  }

  /**
   * @param {string[]} paths Those that another has changed in the store.
   * @returns {Promise<void>}
   */
  followStore(paths) {
    return this.#inTurn(async () => {
      /** @type {Change[]} */
      const changes = [];
      for (const path of paths) {
        changes.push([path, await this.#store.read(path)]);
      }
      this.#takeIn(changes);
    });
  }

  /**
   * @param {Change[]} changes
   * @param {boolean} isTyped
   */
  #tell(changes, isTyped) {
    const paths = changes.map(([path]) => path);
    for (const listener of this.#listeners) {
      listener(paths, isTyped);
    }
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Change[]} theirChanges */
  #takeIn(theirChanges) {
    /** @type {Change[]} */
    const taken = [];
    /** @type {Change[]} */
    const toStore = [];
    for (const [path, theirs] of theirChanges.filter(([path, theirs]) => !isSame(theirs, this.#stored.get(path)))) {
      const base = this.#stored.get(path);
      const ours = this.#unstored.has(path) && !isSame(this.get(path), theirs) ? this.get(path) : undefined;
      apply(this.#stored, [path, theirs]);
      // An edit wins over a deletion.
      const both = ours && (theirs ? merged(ours, base, theirs) : ours);
      if (both) {
        toStore.push([path, both]);
        continue;
      }
      if (ours) {
        const copy = conflictedCopyOf(path, this.paths());
        toStore.push([copy, ours]);
        showStatus(`${path} was changed elsewhere too. Your version is kept as ${copy}.`);
      }
      this.#unstored.delete(path);
      apply(this.#files, [path, theirs]);
      taken.push([path, theirs]);
    }
    if (toStore.length > 0) {
      this.change(toStore);
    }
    if (taken.length > 0) {
      this.#tell(taken, false);
    }
  }

  /** @param {number} milliseconds */
  #storeAfter(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.#storeAll()), milliseconds);
  }

  /** @param {string} path */
  async #storeOne(path) {
    const bytes = this.get(path);
    const old = this.#stored.get(path);
    if (isSame(bytes, old) || (await this.#store.replace(path, old, bytes))) {
      apply(this.#stored, [path, bytes]);
      if (this.get(path) === bytes) {
        this.#unstored.delete(path);
        this.#movedTo.delete(path);
      }
    } else {
      this.#takeIn([[path, await this.#store.read(path)]]);
    }
  }

  async #storeAll() {
    const waitsForItsCopy = (/** @type {string} */ path) => this.#unstored.has(this.#movedTo.get(path) ?? "");
    const inOrder = [...this.#unstored].sort((a, b) => Number(waitsForItsCopy(a)) - Number(waitsForItsCopy(b)));
    /** @type {string[]} */
    const failures = [];
    for (const path of inOrder) {
      try {
        if (this.#files.has(path) || !waitsForItsCopy(path)) {
          await this.#storeOne(path);
        }
      } catch (error) {
        failures.push(`${path} is not being kept: ${messageOf(error)}. ${this.#store.advice}`);
      }
    }
    showTrouble("storing", ...failures.slice(0, 1));
    if (!this.isStored) {
      this.#storeAfter(failures.length > 0 ? RETRY_MILLISECONDS : this.#store.pause);
    }
  }
}
