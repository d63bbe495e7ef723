// Keeps one game's mods in the browser's own database, which all its tabs share.

import { openDB } from "idb";
import { isSame } from "./workspace.js";

/** @import { Bytes } from "./text.js" */
/** @import { Deletion, Update } from "./trash.js" */
/** @import { Store } from "./workspace.js" */

/** A stored format. `files` has bytes under [game, path], and `deletions` a list of them under the game. */
const DATABASE = "moonbox-studio";
const VERSION = 1;

/** @implements {Store} */
export class BrowserStore {
  pause = 0;
  advice = "Download your mod before you leave this page.";
  #game;
  #database;
  #tabs;

  /** @param {string} game */
  constructor(game) {
    this.#game = game;
    this.#tabs = new BroadcastChannel(`${DATABASE} ${game}`);
    this.#database = BrowserStore.#open();
  }

  static async #open() {
    return openDB(DATABASE, VERSION, {
      upgrade(database) {
        database.createObjectStore("files");
        database.createObjectStore("deletions");
      },
    });
  }

  /** @returns {Promise<[string, Bytes][]>} */
  async readAll() {
    const files = (await this.#database).transaction("files").store;
    // A list sorts after every text.
    const range = IDBKeyRange.bound([this.#game], [this.#game, []]);
    const [keys, values] = await Promise.all([files.getAllKeys(range), files.getAll(range)]);
    return keys.map((key, index) => [/** @type {string[]} */ (key)[1], values[index]]);
  }

  /** @param {(paths: string[]) => unknown} onChange Hears of what other tabs write. */
  follow(onChange) {
    this.#tabs.addEventListener("message", (event) => onChange([event.data]));
  }

  /** @param {string} path */
  async read(path) {
    return (await this.#database).get("files", [this.#game, path]);
  }

  /**
   * @param {string} path
   * @param {Bytes | undefined} old
   * @param {Bytes | undefined} bytes
   */
  async replace(path, old, bytes) {
    const database = await this.#database;
    const key = [this.#game, path];
    const { store, done } = database.transaction("files", "readwrite");
    const replaceIfSame = async () => {
      const isOld = isSame(await store.get(key), old);
      if (isOld) {
        await (bytes === undefined ? store.delete(key) : store.put(bytes, key));
      }
      return isOld;
    };
    try {
      const [isReplaced] = await Promise.all([replaceIfSame(), done]);
      this.#tabs.postMessage(path);
      return isReplaced;
    } catch (error) {
      // The work matters more than what was deleted.
      await database.delete("deletions", this.#game);
      throw new Error("the browser's storage is full or blocked", { cause: error });
    }
  }

  /** @returns {Promise<Deletion[]>} */
  async readDeletions() {
    return (await (await this.#database).get("deletions", this.#game)) ?? [];
  }

  /** @param {Update} update */
  async updateDeletions(update) {
    const { store, done } = (await this.#database).transaction("deletions", "readwrite");
    const write = async () => store.put(update((await store.get(this.#game)) ?? []), this.#game);
    await Promise.all([write(), done]);
  }
}
