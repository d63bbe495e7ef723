// The files of `moonbox serve`. src/export/studio/server.rs is the other side.

import { showTrouble } from "./dialogs.js";
import { messageOf } from "./dom.js";
import { loadProject } from "./project.js";
import { TOO_LARGE } from "./workspace.js";

/** @import { Pack, Project } from "./project.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Store, Workspace } from "./workspace.js" */

/**
 * @typedef {object} Listing
 * @property {Pack[]} packs The game first.
 * @property {Record<string, string | null>} versions By path. A file that is too large has none.
 * @property {[message: string, help: string | null][]} warnings About the files that are left out.
 */

const LOOK_MILLISECONDS = 100;
const RETRY_MILLISECONDS = 1000;
/** The server spends at most one part in so many on looking, however large the folder is. */
const REST_FOR_EACH_LOOK = 5;

const FORBIDDEN = 403;
const NOT_FOUND = 404;
const CHANGED_MEANWHILE = 412;

/** @implements {Store} */
export class FolderStore {
  advice = "It is written as soon as that is possible.";
  #project;
  /** @type {Listing} */
  #listing = { packs: [], versions: {}, warnings: [] };
  /** @type {Map<string, string | null>} Of the files as they were last read or written. */
  #versions = new Map();

  /**
   * @param {Project} project
   * @param {number} pause
   */
  constructor(project, pause) {
    this.#project = project;
    this.pause = pause;
  }

  get packs() {
    return this.#listing.packs;
  }

  get warnings() {
    return this.#listing.warnings;
  }

  /**
   * @param {string} path With none, the listing is asked for.
   * @param {RequestInit & { headers?: Record<string, string> }} [options]
   * @returns {Promise<Response>}
   */
  async #ask(path, options = {}) {
    const address = ["files", ...path.split("/").filter(Boolean)].map(encodeURIComponent).join("/");
    const headers = { ...options.headers, "Moonbox-Token": this.#project.token ?? "" };
    const response = await fetch(address, { ...options, headers }).catch(() => {
      throw new Error("`moonbox serve` does not answer");
    });
    const isMissing = response.status === NOT_FOUND && options.method === undefined;
    if (response.ok || isMissing || response.status === CHANGED_MEANWHILE) {
      return response;
    }
    if (response.status !== FORBIDDEN) {
      throw new Error(await response.text());
    }
    // The server has been started again.
    const project = await loadProject();
    if (project.folder !== this.#project.folder) {
      throw new AnotherGame("`moonbox serve` now has another game");
    }
    this.#project = project;
    return fetch(address, { ...options, headers: { ...headers, "Moonbox-Token": project.token ?? "" } });
  }

  /** @param {string} path */
  async read(path) {
    if (this.#listing.versions[path] === null) {
      this.#versions.set(path, null);
      return TOO_LARGE;
    }
    const response = await this.#ask(path);
    if (!response.ok) {
      this.#versions.delete(path);
      return undefined;
    }
    const bytes = new Uint8Array(await response.arrayBuffer());
    this.#versions.set(path, response.headers.get("ETag"));
    return bytes;
  }

  /**
   * @param {string} path
   * @param {Bytes | undefined} _old Its version is known here.
   * @param {Bytes | undefined} bytes
   */
  async replace(path, _old, bytes) {
    const version = this.#versions.get(path);
    const method = bytes === undefined ? "DELETE" : "PUT";
    const response = await this.#ask(path, { method, body: bytes, headers: version ? { "If-Match": version } : {} });
    if (response.ok && bytes === undefined) {
      this.#versions.delete(path);
    } else if (response.ok) {
      this.#versions.set(path, response.headers.get("ETag"));
    }
    return response.ok;
  }

  /**
   * Brings a workspace up to date.
   * @param {Workspace} workspace
   * @returns {Promise<boolean>} Whether there are other packs or warnings now.
   */
  async look(workspace) {
    const before = JSON.stringify([this.packs, this.warnings]);
    this.#listing = await (await this.#ask("")).json();
    const { versions } = this.#listing;
    const paths = new Set([...Object.keys(versions), ...this.#versions.keys()]);
    await workspace.followStore([...paths].filter((path) => versions[path] !== this.#versions.get(path)));
    return JSON.stringify([this.packs, this.warnings]) !== before;
  }

  /**
   * Looks for ever.
   * @param {Workspace} workspace
   * @param {() => void} onOtherPacks
   */
  async follow(workspace, onOtherPacks) {
    for (;;) {
      const began = performance.now();
      let rest = RETRY_MILLISECONDS;
      try {
        if (await this.look(workspace)) {
          onOtherPacks();
        }
        showTrouble("server");
        rest = Math.max(LOOK_MILLISECONDS, REST_FOR_EACH_LOOK * (performance.now() - began));
      } catch (error) {
        if (error instanceof AnotherGame && workspace.isStored) {
          return location.reload();
        }
        showTrouble("server", `${messageOf(error)}. The game plays on, and what you type here is written later.`);
      }
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
  }
}

class AnotherGame extends Error {}
