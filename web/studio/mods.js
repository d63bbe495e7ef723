// The user's mods for the game of a static site. One of them is played and edited at a time.

import { answer, askForName, showDialog, showStatus } from "./dialogs.js";
import { byId, make, messageOf, onClick, onFilesChosen } from "./dom.js";
import { faultOfName, firstFree, folded, insideItsPack, packOf } from "./paths.js";
import { pathsOf, unpacked } from "./project.js";
import { textOf } from "./text.js";
import { isSame } from "./workspace.js";

/** @import { Jobs } from "./jobs.js" */
/** @import { PackFiles, Project } from "./project.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Trash } from "./trash.js" */
/** @import { Workspace } from "./workspace.js" */

/** No pack may be larger, so such a file need not be read. */
const MOST_BYTES = 128 * 1024 * 1024;

/**
 * @param {Jobs} jobs
 * @param {string} file_name
 * @param {Bytes} input A zip or a script.
 * @returns {Promise<PackFiles>}
 */
export async function unpack(jobs, file_name, input) {
  const { value, outputs } = await jobs.run({ kind: "unpack", file_name }, { input });
  const { name, files } = /** @type {{ name: string, files: [string, number][] }} */ (value);
  return { name, files: files.map(([path, output]) => [path, outputs[output]]) };
}

/**
 * @param {PackFiles} example
 * @returns {string} What its first line says it is.
 */
function summaryOf({ files }) {
  const [, script] = files.find(([path]) => path.endsWith(".lua")) ?? [];
  return /^-- ([^:.\n]*)/.exec((script && textOf(script)) ?? "")?.[1] ?? "";
}

export class Mods {
  #chosen = "";
  #select = byId("mods", HTMLSelectElement);
  #project;
  #workspace;
  #trash;
  #jobs;
  #onChosen;

  /**
   * @param {Project} project
   * @param {{ workspace: Workspace, trash: Trash, jobs: Jobs }} parts
   * @param {(name: string) => void} onChosen
   */
  constructor(project, { workspace, trash, jobs }, onChosen) {
    this.#project = project;
    this.#workspace = workspace;
    this.#trash = trash;
    this.#jobs = jobs;
    this.#onChosen = onChosen;

    workspace.listen(() => this.#list());
    this.#select.addEventListener("change", () => this.choose(this.#select.value));
    onClick("new-mod", () => this.#offerExamples());
    onClick("rename-mod", () => askForName("Rename the mod", this.#chosen, (name) => this.#rename(name)));
    onClick("delete-mod", () => this.#delete());
    onFilesChosen("open-mod", "zip-chooser", ([file]) => file && this.open(file));
  }

  /** Under it, the browser remembers which mod was chosen. */
  get #key() {
    return `moonbox-studio/${this.#project.data_folders[0]}`;
  }

  #allPacks() {
    return [...new Set(this.#workspace.paths().map(packOf))];
  }

  #names() {
    return this.#allPacks().filter((name) => this.#project.packs.every((pack) => pack.name !== name));
  }

  /** The one of the last visit, or else any, or else a new one. */
  chooseFirst() {
    const names = this.#names();
    /** @type {(string | null)[]} */
    let remembered = [];
    try {
      remembered = [sessionStorage.getItem(this.#key), localStorage.getItem(this.#key)];
    } catch {
      // The storage is blocked.
    }
    const name = remembered.find((it) => it !== null && names.includes(it)) ?? names.at(0);
    if (name === undefined) {
      this.add(unpacked(this.#project.starter));
    } else {
      this.choose(name);
    }
  }

  /** @param {string[]} paths Another tab has changed these. It may have renamed or deleted the chosen mod. */
  leaveIfGone(paths) {
    const names = this.#names();
    if (paths.map(packOf).includes(this.#chosen) && !names.includes(this.#chosen) && names.length > 0) {
      this.chooseFirst();
    }
  }

  /** @param {string} name */
  choose(name) {
    if (name === this.#chosen) {
      return;
    }
    this.#chosen = name;
    try {
      sessionStorage.setItem(this.#key, name);
      localStorage.setItem(this.#key, name);
    } catch {
      // The storage is full or blocked, which the workspace tells.
    }
    this.#list();
    this.#onChosen(name);
  }

  /** @param {PackFiles} mod It never takes the place of another. */
  add(mod) {
    const workspace = this.#workspace;
    const isThere = pathsOf(mod).every(([path, bytes]) => isSame(workspace.get(path), bytes));
    if (isThere && workspace.paths(mod.name).length === mod.files.length) {
      return this.choose(mod.name);
    }
    const deleted = this.#trash.last ?? "";
    const numbered = (/** @type {number} */ number) => (number === 1 ? mod.name : `${mod.name}-${number}`);
    const name = firstFree(numbered, [...this.#allPacks(), deleted]);
    workspace.change(pathsOf({ ...mod, name }));
    this.choose(name);
  }

  /** @param {File} file */
  async open(file) {
    try {
      if (file.size > MOST_BYTES) {
        throw new Error("it is larger than the limit of 128 MiB");
      }
      this.add(await unpack(this.#jobs, file.name, new Uint8Array(await file.arrayBuffer())));
    } catch (error) {
      showDialog(`${file.name} cannot be opened`, [make("p", {}, messageOf(error))]);
    }
  }

  #list() {
    const names = [...new Set([...this.#names(), this.#chosen])].sort();
    if (names.join("/") !== [...this.#select.options].map((option) => option.value).join("/")) {
      this.#select.replaceChildren(...names.map((value) => make("option", { value }, value)));
    }
    this.#select.value = this.#chosen;
  }

  #offerExamples() {
    const { starter, examples } = this.#project;
    const choices = [starter, ...examples].map(unpacked).map((mod, index) => {
      const choice = answer(index === 0 ? "A new mod" : mod.name, () => this.add(mod), "choice");
      choice.append(make("span", { className: "dim" }, ` ${index === 0 ? "Small, and it works" : summaryOf(mod)}`));
      return choice;
    });
    showDialog("Begin another mod", [make("p", {}, "Those that you have are kept."), ...choices]);
  }

  /** @param {string} name */
  #rename(name) {
    const isTaken = this.#allPacks().some((other) => other !== this.#chosen && folded(other) === folded(name));
    const fault = isTaken ? "That name is taken." : faultOfName(name);
    if (fault === undefined && name !== this.#chosen) {
      this.#workspace.move(this.#workspace.paths(this.#chosen).map((path) => [path, `${name}/${insideItsPack(path)}`]));
      this.#trash.followRenaming(this.#chosen, name);
      this.choose(name);
    }
    return fault;
  }

  #delete() {
    const name = this.#chosen;
    this.#trash.delete(name, this.#workspace.paths(name));
    this.chooseFirst();
    showStatus(`${name} is deleted. “Undo delete” brings it back.`);
  }
}
