// What has been deleted, so that it can be brought back.

import { conflictedCopyOf } from "./paths.js";

/** @import { Bytes } from "./text.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{ name: string, files: [string, Bytes][] }} Deletion */

const MOST_DELETIONS = 20;

export class Trash {
  #workspace;
  #deletions;
  #keep;

  /**
   * @param {Workspace} workspace
   * @param {Deletion[]} deletions
   * @param {(deletions: Deletion[]) => void} keep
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
    this.#deletions = [...this.#deletions, { name, files }].slice(-MOST_DELETIONS);
    this.#keep(this.#deletions);
    this.#workspace.change(paths.map((path) => [path, undefined]));
  }

  /**
   * A file whose name has been taken meanwhile comes back beside the new one.
   * @returns {string[]} The paths.
   */
  undo() {
    const files = this.#deletions.pop()?.files ?? [];
    this.#keep(this.#deletions);
    const workspace = this.#workspace;
    const paths = files.map(([path]) => (workspace.find(path) ? conflictedCopyOf(path, workspace.paths()) : path));
    workspace.change(files.map(([, bytes], index) => [paths[index], bytes]));
    return paths;
  }
}
