// What `project.json` says. src/export/studio writes it.

import { fromBase64 } from "./text.js";

/** @import { Bytes } from "./text.js" */

/** @typedef {{ name: string, files: [string, string][] }} WrittenPack Each file has its path in the pack, and Base64. */
/** @typedef {{ name: string, files: [string, Bytes][] }} PackFiles */
/** @typedef {{ name: string, is_editable: boolean, takes_files: boolean }} Pack */

/**
 * @typedef {object} Project
 * @property {string[]} data_folders The first names the game.
 * @property {unknown} identity
 * @property {string} api Its definitions, for lua-language-server.
 * @property {WrittenPack[]} packs Of a static site: the game, and the mods that it was exported with.
 * @property {WrittenPack} starter
 * @property {WrittenPack[]} examples
 * @property {string} [token] Of `moonbox serve`, which has none of those three.
 * @property {string} [folder] Tells its games apart.
 */

/** @returns {Promise<Project>} */
export async function loadProject() {
  const response = await fetch("project.json", { cache: "no-cache" });
  if (!response.ok) {
    throw new Error(`cannot load project.json: the host answered ${response.status}`);
  }
  return response.json();
}

/**
 * @param {WrittenPack} pack
 * @returns {PackFiles}
 */
export function unpacked({ name, files }) {
  return { name, files: files.map(([path, text]) => [path, fromBase64(text)]) };
}

/**
 * @param {PackFiles} pack
 * @returns {[string, Bytes][]} By their whole paths.
 */
export function pathsOf({ name, files }) {
  return files.map(([path, bytes]) => [`${name}/${path}`, bytes]);
}
