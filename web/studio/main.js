// Starts the studio: on the user's mods, on a mod from a link, or on the folder of `moonbox serve`.

import { BrowserStore } from "./browser-store.js";
import { showDialog, showTrouble } from "./dialogs.js";
import { button, byId, make, messageOf, onClick } from "./dom.js";
import { FolderStore } from "./folder-store.js";
import { isLink, zipOfLink } from "./link.js";
import { Mods, unpack } from "./mods.js";
import { PAUSE_MILLISECONDS } from "./player.js";
import { loadProject, pathsOf, unpacked } from "./project.js";
import { Studio } from "./studio.js";
import { Trash } from "./trash.js";
import { Workspace } from "./workspace.js";

/** @import { Pack, PackFiles, Project } from "./project.js" */

/** @param {Project} project */
async function startOnFolder(project) {
  const store = new FolderStore(project, PAUSE_MILLISECONDS);
  const workspace = new Workspace(store);
  const studio = new Studio(project, workspace, new Trash(workspace));
  const followPacks = () => {
    studio.load(store.packs);
    studio.warn(store.warnings);
  };
  await store.look(workspace);
  followPacks();
  studio.start("folder");
  studio.player.module.then(() => studio.player.focus());
  await store.follow(workspace, followPacks);
}

/**
 * @param {string} name
 * @param {boolean} isOwn
 * @returns {Pack}
 */
function packNamed(name, isOwn) {
  return { name, is_editable: isOwn, takes_files: isOwn };
}

/**
 * @param {Studio} studio
 * @returns {Promise<PackFiles | undefined>} Nothing if the link is refused, and then the user has been told.
 */
async function modOfLink(studio) {
  try {
    return await unpack(studio.jobs, "the link.zip", zipOfLink());
  } catch (error) {
    const cause = messageOf(error).replace(/^cannot read the link.zip: /, "");
    showDialog("This link cannot be opened", [make("p", {}, `Ask for it again, or for the mod's zip: ${cause}.`)]);
    return undefined;
  }
}

function forgetLink() {
  history.replaceState(null, "", location.pathname);
}

/**
 * Nothing of it is stored, unless the user asks for a copy.
 * @param {Project} project
 * @param {{ studio: Studio, workspace: Workspace }} parts
 * @param {PackFiles} mod
 * @returns {Promise<void>} Ends when the user asks.
 */
async function playLink(project, { studio, workspace }, mod) {
  // None of the user's own can have this name.
  const name = `${mod.name}?`;
  const files = pathsOf({ ...mod, name });
  workspace.adopt(files);
  studio.player.load([...project.packs, { name }].map((pack) => packNamed(pack.name, false)));
  byId("guest-name", HTMLElement).textContent = `with the mod “${mod.name}”`;
  studio.start("link");
  requestAnimationFrame(() => studio.player.focus());
  await new Promise((resolve) => onClick("edit", () => resolve(undefined)));
  workspace.adopt(files.map(([path]) => [path, undefined]));
}

/** @param {Project} project */
async function startOnMods(project) {
  const store = new BrowserStore(project.data_folders[0]);
  const workspace = new Workspace(store);
  // If the storage is blocked, the first write says so.
  const deletions = await store.readDeletions().catch(() => []);
  const trash = new Trash(workspace, deletions, (update) => store.updateDeletions(update).catch(() => {}));
  const studio = new Studio(project, workspace, trash);
  workspace.adopt(project.packs.map(unpacked).flatMap(pathsOf));
  addEventListener("hashchange", () => location.reload());

  const linked = isLink() ? await modOfLink(studio) : undefined;
  if (linked !== undefined) {
    await playLink(project, { studio, workspace }, linked);
  }
  forgetLink();

  const ofTheGame = project.packs.map((pack) => packNamed(pack.name, false));
  const mods = new Mods(project, { workspace, trash, jobs: studio.jobs }, (name) => {
    studio.switchTo([...ofTheGame, packNamed(name, true)]);
  });
  store.follow((paths) => workspace.followStore(paths).then(() => mods.leaveIfGone(paths)));
  workspace.adopt(await store.readAll().catch(() => []));
  studio.onRestored = (pack) => mods.choose(pack);
  studio.onDropped = (files) => {
    const isZip = (/** @type {File} */ file) => /\.zip$/i.test(file.name);
    studio.desk.add(files.filter((file) => !isZip(file)));
    files.filter(isZip).forEach((zip) => mods.open(zip));
  };

  if (linked === undefined) {
    mods.chooseFirst();
    studio.start("mods");
  } else {
    mods.add(linked);
    document.body.dataset.mode = "mods";
  }
  if (document.querySelector("dialog") === null) {
    studio.desk.focus();
  }
}

loadProject()
  .then((project) => (project.token === undefined ? startOnMods(project) : startOnFolder(project)))
  .catch((error) => {
    console.error(error);
    showTrouble("loading", `The studio cannot start: ${messageOf(error)} `, button("Try again", () => location.reload()));
  });
