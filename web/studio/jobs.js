// Has a second copy of the player do a job in a worker. src/player/studio/jobs.rs lists the jobs.

import { TOO_LARGE } from "./workspace.js";

/** @import { Player } from "./player.js" */
/** @import { Problem } from "./problems.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{ title: string, done: number, steps: number }} Progress With no steps, the length is not known. */
/** @typedef {{ input?: Bytes, signal?: AbortSignal, onProgress?: (progress: Progress) => void }} Options */

/**
 * @typedef {object} Order What the worker is sent.
 * @property {WebAssembly.Module} module
 * @property {object} job
 * @property {Bytes} [input]
 * @property {{ packs: string[], paths: string[], too_large: string[] }} changes
 * @property {Map<string, Bytes | undefined>} files
 */

/** The job was done, and its answer is no. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0].message);
    this.problems = problems;
  }
}

export class Jobs {
  #player;
  #workspace;

  /**
   * @param {Player} player
   * @param {Workspace} workspace
   */
  constructor(player, workspace) {
    this.#player = player;
    this.#workspace = workspace;
  }

  /**
   * @template Value
   * @param {object} job
   * @param {Options} [options]
   * @returns {Promise<{ value: Value, outputs: Bytes[] }>} Where the value has bytes, it gives their place in `outputs`.
   */
  async run(job, { input, signal, onProgress } = {}) {
    const packs = this.#player.packs.map((pack) => pack.name);
    const paths = packs.flatMap((pack) => this.#workspace.paths(pack));
    const files = new Map(paths.map((path) => [path, this.#workspace.get(path)]));
    const too_large = paths.filter((path) => files.get(path) === TOO_LARGE);
    /** @type {Order} */
    const order = { module: await this.#player.module, job, input, changes: { packs, paths, too_large }, files };
    signal?.throwIfAborted();

    const worker = new Worker("worker.js");
    const outcome = new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => reject(new Error(event.message ?? "cannot load worker.js"));
      worker.onmessage = ({ data }) => {
        if (data.progress) {
          onProgress?.(data.progress);
        } else if (data.failure) {
          reject(new Error(data.failure));
        } else if (data.problems) {
          reject(new Refusal(data.problems));
        } else {
          resolve(data);
        }
      };
    });
    worker.postMessage(order);
    return outcome.finally(() => worker.terminate());
  }
}
