// Does one job for jobs.js.

import { importsFor } from "../wire.js";

/** @import { Handlers } from "../wire.js" */
/** @import { Order } from "./jobs.js" */

/** @param {Order} order */
async function work({ module, job, input, changes, files }) {
  /** @type {Uint8Array[]} */
  const outputs = [];
  let progress = { title: "", done: 0, steps: 0 };
  /** @type {Handlers} */
  const handlers = {
    job: () => job,
    input: () => input,
    changes: () => changes,
    file: ({ argument }) => files.get(argument),
    output: ({ body }) => outputs.push(body) - 1,
    progress_begins({ argument, text }) {
      progress = { title: text, done: 0, steps: Number(argument) };
      postMessage({ progress });
    },
    progress_advances() {
      progress.done += 1;
      postMessage({ progress });
    },
    outcome: ({ text }) => postMessage({ ...JSON.parse(text), outputs }),
    fail: ({ text }) => postMessage({ failure: text }),
  };
  const memory = () => /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  // A job draws nothing on a screen.
  const env = new Proxy({}, { get: () => () => 0 });
  /** @type {WebAssembly.Instance} */
  const instance = await WebAssembly.instantiate(module, { env, ...importsFor(handlers, memory) });
  /** @type {CallableFunction} */ (instance.exports.main)(0, 0);
}

addEventListener("message", (event) => work(event.data).catch((error) => postMessage({ failure: String(error) })));
