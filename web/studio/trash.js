// What has been deleted, so that it can be brought back.

import { conflictedCopyOf, insideItsPack, packOf } from "./paths.js";

/** @import { Bytes } from "./text.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{ name: string, files: [string, Bytes][] }} Deletion */
/** @typedef {(deletions: Deletion[]) => Deletion[]} Update */

const MOST_DELETIONS = 20;

export class Trash {
  #workspace;
  #deletions;
  #keep;

  /**
   * @param {Workspace} workspace
   * @param {Deletion[]} deletions
   * @param {(update: Update) => void} keep Updates the stored list, which has the deletions of other tabs too.
   */
  constructor(workspace, deletions = [], keep = () => {}) {
    this.#workspace = workspace;
    this.#deletions = deletions;
    this.#keep = keep;
  }

  /** @returns {string | undefined} The name of what would come back. */
  get last() {
    return this.#deletions.at(-1)?.name;
  }

  /**
   * @param {string} name
   * @param {string[]} paths
   */
  delete(name, paths) {
    /** @type {[string, Bytes][]} */
    const files = paths.map((path) => [path, this.#workspace.get(path) ?? new Uint8Array()]);
    if (files.length > 0) {
      this.#update((all) => [...all, { name, files }].slice(-MOST_DELETIONS));
    }
    this.#workspace.change(paths.map((path) => [path, undefined]));
  }

  /**
   * A file whose name has been taken meanwhile comes back beside the new one.
   * @returns {string[]} The paths.
   */
  undo() {
    const { name, files = [] } = this.#deletions.at(-1) ?? {};
    this.#update((all) => {
      const last = all.findLast((deletion) => deletion.name === name);
      return all.filter((deletion) => deletion !== last);
    });
    const workspace = this.#workspace;
    const paths = files.map(([path]) => (workspace.find(path) ? conflictedCopyOf(path, workspace.paths()) : path));
    workspace.change(files.map(([, bytes], index) => [paths[index], bytes]));
    return paths;
  }

  /**
   * What was deleted from a mod comes back to it under its new name.
   * @param {string} from
   * @param {string} to
   */
  followRenaming(from, to) {
    const moved = (/** @type {string} */ path) => (packOf(path) === from ? `${to}/${insideItsPack(path)}` : path);
    /** @type {(deletion: Deletion) => Deletion} */
    const renamed = ({ name, files }) => ({ name: moved(name), files: files.map(([path, bytes]) => [moved(path), bytes]) });
    // A whole mod that once had this name is another one.
    this.#update((all) => all.map((deletion) => (deletion.name.includes("/") ? renamed(deletion) : deletion)));
  }

  /** @param {Update} update */
  #update(update) {
    this.#deletions = update(this.#deletions);
    this.#keep(update);
  }
}
