// The game in its frame. src/player/studio is the other side, and main.js of the game's own page connects the two.

import { byId } from "./dom.js";
import { packOf } from "./paths.js";
import { TOO_LARGE } from "./workspace.js";

/** @import { Handlers } from "../wire.js" */
/** @import { Problem } from "./problems.js" */
/** @import { Pack, Project } from "./project.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{ version: number, problems: Problem[], is_replay: boolean }} Status */

/**
 * @typedef {object} Listeners
 * @property {(status: Status) => void} onStatus
 * @property {(file: string, line: number) => void} showLine
 */

/** How long typing must rest before it takes effect. */
export const PAUSE_MILLISECONDS = 400;

export class Player {
  frame = byId("game", HTMLIFrameElement);
  /** @type {Promise<WebAssembly.Module>} */
  module;
  /** @type {Pack[]} The game first. */
  packs = [];

  #workspace;
  /** @type {Set<string>} */
  #changed = new Set();
  #isSaved = false;
  #timer = 0;
  /** @type {Bytes | undefined} A replay, or no bytes for a run of the player's own. */
  #newRun;
  #goesOn = false;
  /** @type {(event: object) => void} */
  #report = () => {};
  /** @type {(handlers: Handlers) => void} */
  #start = () => {};

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
    workspace.listen((paths, isTyped) => {
      paths.forEach((path) => this.#changed.add(path));
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#save(), isTyped ? PAUSE_MILLISECONDS : 0);
    });

    const handlers = new Promise((resolve) => {
      this.#start = resolve;
    });
    this.module = new Promise((resolve) => {
      /**
       * @param {WebAssembly.Module} module
       * @param {(event: object) => void} report
       */
      const connectPlayer = (module, report) => {
        this.#report = report;
        // A player that has been loaded again has no files.
        workspace.paths().forEach((path) => this.#changed.add(path));
        this.#save();
        resolve(module);
        return handlers;
      };
      Object.assign(window, { connectPlayer });
    });
    this.frame.src = "play.html";
  }

  /**
   * Call it once there are packs.
   * @param {Project} project
   * @param {Listeners} listeners
   */
  start({ data_folders, identity }, { onStatus, showLine }) {
    this.#save();
    this.#newRun = undefined;
    this.#start({
      project: () => ({ data_folders, identity }),
      changes: () => this.#takeChanges(),
      file: ({ argument }) => this.#workspace.get(argument),
      new_run: () => this.#takeNewRun(),
      go_on: () => {
        const goesOn = this.#goesOn;
        this.#goesOn = false;
        return goesOn || undefined;
      },
      status: ({ text }) => {
        performance.mark("status");
        onStatus(JSON.parse(text));
      },
      own_file: ({ argument }) => this.#workspace.get(this.#ownPath(argument)),
      write_own_file: ({ argument, body }) => this.#workspace.change([[this.#ownPath(argument), new Uint8Array(body)]]),
      show_line: ({ argument, text }) => {
        // The player is in the middle of a frame, where it must not hear that it has lost the focus.
        queueMicrotask(() => showLine(text, Number(argument)));
        return this.#workspace.find(text) !== undefined || undefined;
      },
    });
  }

  /** @param {Pack[]} packs The run goes on, as after a save. */
  load(packs) {
    this.packs = packs;
    this.#save();
  }

  /** @param {Bytes} [replay] */
  beginRun(replay = new Uint8Array()) {
    this.#newRun = replay;
    this.#save();
  }

  /** Gives the game the keyboard. */
  focus() {
    this.frame.contentWindow?.focus();
    this.frame.contentDocument?.querySelector("canvas")?.focus();
    this.#report({ kind: "clicked_back" });
  }

  /** Also from the start screen, from game over, or if time is frozen. */
  play() {
    this.focus();
    this.#goesOn = true;
  }

  /** @param {string} name One of Moonbox's own keys. */
  press(name) {
    this.#report({ kind: "button", name, down: true });
    this.#report({ kind: "button", name, down: false });
  }

  /** The benchmark measures from this mark to the next status. */
  #save() {
    performance.clearMarks();
    performance.mark("save");
    this.#isSaved = true;
  }

  /** @param {string} label */
  #ownPath(label) {
    const path = this.#workspace.find(label) ?? "";
    return this.packs.some((pack) => pack.is_editable && pack.name === packOf(path)) ? path : "";
  }

  #takeNewRun() {
    const run = this.#newRun;
    this.#newRun = undefined;
    return run;
  }

  #takeChanges() {
    if (!this.#isSaved) {
      return undefined;
    }
    const paths = [...this.#changed];
    this.#changed.clear();
    this.#isSaved = false;
    const too_large = paths.filter((path) => this.#workspace.get(path) === TOO_LARGE);
    return { packs: this.packs.map((pack) => pack.name), paths, too_large };
  }
}
