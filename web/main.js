// Loads the player and the game, and starts them. index.html and miniquad's gl.js have left their globals.

import { listenForInput, report } from "./input.js";
import { download, isBesideThePage } from "./loading.js";
import { listenForNews } from "./news.js";
import { showGame, showProgress } from "./page.js";
import { handlers } from "./requests.js";
import { importsFor } from "./wire.js";

/** @returns {Promise<import("./requests.js").Replay | undefined>} The replay that `?verify=` names. */
async function downloadReplay() {
  const name = new URLSearchParams(location.search).get("verify");
  if (name === null) {
    return undefined;
  }
  if (!isBesideThePage(name)) {
    throw new Error(`cannot play ${name}: it must lie beside this page`);
  }
  return { name, bytes: await download(name.split("/").map(encodeURIComponent).join("/")) };
}

/** @param {Uint8Array} code */
async function compile(code) {
  const expected = Number(document.body.dataset.playerBytes);
  if (code.length !== expected) {
    throw new Error(`cannot load player.wasm: ${code.length} bytes came, in place of ${expected}`);
  }
  try {
    return await WebAssembly.compile(code);
  } catch (error) {
    throw new Error(`This browser cannot run the game; a newer one should. It says: ${error.message}`);
  }
}

function checkGraphics() {
  if (!document.createElement("canvas").getContext("webgl")) {
    throw new Error("This game needs WebGL, which this browser lacks or has turned off.");
  }
}

async function start() {
  const isInStudio = document.body.dataset.isInStudio === "true";
  if (isInStudio && !parent.connectPlayer) {
    throw new Error("This page is a part of the studio. Open index.html.");
  }
  const [code, game, replay] = await Promise.all([
    download("player.wasm", showProgress),
    isInStudio ? undefined : download("game.bin", showProgress),
    downloadReplay(),
  ]);
  if (!replay) {
    checkGraphics();
  }

  const module = await compile(code);
  const ofTheStudio = isInStudio ? await parent.connectPlayer(module, report) : {};
  const imports = importsFor({ ...handlers(game, replay), ...ofTheStudio }, () => wasm_memory);
  const instance = await WebAssembly.instantiate(module, { env: importObject.env, ...imports });
  window.wasm_memory = instance.exports.memory;
  window.wasm_exports = instance.exports;
  const hasStarted = instance.exports.main(0, 0) === 0;
  if (hasStarted && !replay) {
    listenForInput();
    listenForNews();
    showGame();
  }
}

// A trap in the player ends its frames, and would leave a still picture with no word.
addEventListener("error", (event) => {
  if (event.error instanceof WebAssembly.RuntimeError || event.error instanceof RangeError) {
    showFailure(`The player has stopped, out of memory or by a fault of its own (${event.error.message}).`);
  }
});
start().catch((error) => showFailure(error.message));
