// Bundles the studio into the folder that is named, with the licences of the libraries in it. tools/build-players runs it.

import { build } from "esbuild";
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";

const outdir = argv[2];

/**
 * @param {string} name
 * @returns {string} As a section of LICENSES.txt.
 */
function noticeOf(name) {
  const folder = join("node_modules", name);
  const { version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (file === undefined) {
    throw new Error(`no text was found for the licence of ${name}`);
  }
  return `\n========\n${name} ${version} (${license}), in the studio\n\n${readFileSync(join(folder, file), "utf8")}`;
}

const { metafile } = await build({
  entryPoints: { studio: "studio/main.js", worker: "studio/worker.js" },
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
});
const libraries = Object.keys(metafile.inputs).flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
writeFileSync(join(outdir, "LICENSES.txt"), [...new Set(libraries)].sort().map(noticeOf).join(""));
for (const name of ["index.html", "studio.css"]) {
  copyFileSync(join("studio", name), join(outdir, name));
}
