// The list of files, the one that is open, and the problems under it.

import { askForName, showStatus } from "./dialogs.js";
import { button, byId, make, messageOf, onClick, onFilesChosen, picture } from "./dom.js";
import { Editor } from "./editor.js";
import { faultOfName, folded, insideItsPack, packOf } from "./paths.js";
import { describe } from "./problems.js";
import { encodeLike, textOf } from "./text.js";
import { TOO_LARGE } from "./workspace.js";

/** @import { Problem } from "./problems.js" */
/** @import { Pack } from "./project.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Trash } from "./trash.js" */
/** @import { Workspace } from "./workspace.js" */

/** As for any asset. */
const MOST_BYTES = 32 * 1024 * 1024;
const MOST_PROBLEMS = 50;
const PICTURE = /\.(png|gif|jpe?g|bmp)$/i;
const SOUND = /\.(wav|ogg|mp3|flac)$/i;

/**
 * @param {string} path
 * @param {Bytes | undefined} bytes
 * @returns {(Node | string)[]}
 */
function previewOf(path, bytes) {
  if (bytes === undefined) {
    return ["Choose a file, or make a new one."];
  }
  if (bytes === TOO_LARGE) {
    return ["This file is too large for the game."];
  }
  const name = JSON.stringify(insideItsPack(path));
  if (PICTURE.test(path)) {
    return [picture(bytes, path), make("code", {}, `sprite = { image = ${name} }`)];
  }
  if (SOUND.test(path)) {
    const audio = make("audio", { controls: true, src: URL.createObjectURL(new Blob([bytes])) });
    return [audio, make("p", {}, make("code", {}, `sound "name" { file = ${name} }`))];
  }
  return ["This file is not UTF-8 text, so it cannot be shown here."];
}

export class Desk {
  #list = byId("files", HTMLElement);
  #preview = byId("preview", HTMLElement);
  /** @type {Pack[]} */
  #packs = [];
  /** @type {Problem[]} */
  #problems = [];
  /** It stays while its file is gone, since some editors save by deleting first. */
  #open = "";
  /** What the list was last made from. */
  #listed = "";
  #workspace;
  #trash;
  #editor;

  /**
   * @param {Workspace} workspace
   * @param {Trash} trash
   * @param {string} api
   * @param {(pack: string) => void} onRestored
   */
  constructor(workspace, trash, api, onRestored) {
    this.#workspace = workspace;
    this.#trash = trash;
    this.#editor = new Editor(byId("editor", HTMLElement), api, (path, text) => {
      workspace.change([[path, encodeLike(workspace.get(path) ?? new Uint8Array(), text)]], true);
    });
    workspace.listen((paths, isTyped) => {
      if (!isTyped) {
        this.#refresh(paths.includes(this.#open));
      }
    });

    onClick("new-file", () => askForName("A new file", "new.lua", (name) => this.#make(name)));
    onClick("rename-file", () => askForName("Rename the file", insideItsPack(this.#open), (name) => this.#rename(name)));
    onClick("delete-file", () => this.#delete());
    onFilesChosen("add-files", "file-chooser", (files) => this.add(files));
    onClick("undo-delete", () => {
      const [first] = trash.undo();
      onRestored(packOf(first));
      this.open(first);
      showStatus(`${first} is back.`);
    });
  }

  /** The one that files are added to, and that is downloaded. */
  get ownPack() {
    const editable = this.#packs.filter((pack) => pack.is_editable);
    return editable.find((pack) => pack.name === packOf(this.#open)) ?? editable.at(-1);
  }

  /** @param {Pack[]} packs */
  showPacks(packs) {
    this.#packs = packs;
    if (this.ownPack?.name === packOf(this.#open)) {
      this.#refresh(false);
    } else {
      this.#openFirstScript();
    }
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.#problems = problems.slice(0, MOST_PROBLEMS);
    const items = this.#problems.map((problem) => describe(problem, (file, line) => this.showLine(file, line)));
    byId("problems", HTMLElement).replaceChildren(...items);
    this.#refresh(false);
    this.#markProblems();
  }

  /** @param {string} path */
  open(path) {
    this.#open = path;
    this.#refresh(true);
    this.#markProblems();
  }

  /**
   * @param {string} file
   * @param {number} line
   */
  showLine(file, line) {
    const path = this.#workspace.find(file);
    if (path !== undefined) {
      this.open(path);
      this.#editor.goTo(line);
    }
  }

  focus() {
    this.#editor.focus();
  }

  /** @param {File[]} files Each takes the place of one of its name, which can be brought back. */
  async add(files) {
    for (const file of files) {
      try {
        const path = this.#newPath(file.name.normalize());
        if (file.size > MOST_BYTES) {
          throw new Error("It is larger than the limit of 32 MiB.");
        }
        const bytes = new Uint8Array(await file.arrayBuffer());
        const old = this.#workspace.find(path);
        if (old !== undefined) {
          this.#trash.delete(old, [old]);
        }
        this.#workspace.change([[old ?? path, bytes]]);
        this.open(old ?? path);
      } catch (error) {
        showStatus(make("span", { className: "error" }, `${file.name} is not added. ${messageOf(error)}`));
      }
    }
  }

  #openFirstScript() {
    const paths = this.#workspace.paths((this.ownPack ?? this.#packs[0]).name);
    const scripts = paths.filter((path) => /^[^/]*\/[^/]*(?<!_test)\.lua$/i.test(path));
    this.open(scripts.find((path) => path.endsWith("/game.lua")) ?? scripts.at(0) ?? paths.at(0) ?? "");
  }

  /** @param {string} name It may have folders. */
  #newPath(name) {
    const pack = this.ownPack;
    const fault = pack?.takes_files ? name.split("/").map(faultOfName).find(Boolean) : "Only a folder takes new files.";
    if (fault !== undefined) {
      throw new Error(fault);
    }
    return `${pack?.name}/${name}`;
  }

  /**
   * @param {string} name A script's may lack its ending.
   * @param {(path: string) => void} use
   * @param {string} [own] A path that may be given again.
   * @returns {string | undefined} Why the name will not do.
   */
  #withFreePath(name, use, own) {
    try {
      const path = this.#newPath(name === "" || /\.[a-z][a-z0-9]*$/i.test(name) ? name : `${name}.lua`);
      const isInTheWay = (/** @type {string} */ other) => {
        const [a, b] = [`${folded(other)}/`, `${folded(path)}/`];
        return other !== own && (a.startsWith(b) || b.startsWith(a));
      };
      if (this.#workspace.paths().some(isInTheWay)) {
        return "That name is taken.";
      }
      use(path);
      this.open(path);
      this.focus();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** @param {string} name */
  #make(name) {
    return this.#withFreePath(name, (path) => this.#workspace.change([[path, new Uint8Array()]]));
  }

  /** @param {string} name */
  #rename(name) {
    const from = this.#open;
    return this.#withFreePath(name, (path) => this.#workspace.move(path === from ? [] : [[from, path]]), from);
  }

  #delete() {
    const path = this.#open;
    this.#trash.delete(path, [path]);
    this.#openFirstScript();
    showStatus(`${path} is deleted. “Undo delete” brings it back.`);
  }

  #markProblems() {
    this.#editor.mark(this.#problems.filter(({ file }) => file !== null && this.#workspace.find(file) === this.#open));
  }

  /** @param {boolean} isOpenFileOther */
  #refresh(isOpenFileOther) {
    const path = this.#open;
    const bytes = this.#workspace.get(path);
    const pack = this.#packs.find((it) => it.name === packOf(path));
    if (isOpenFileOther) {
      this.#showFile(path, bytes, pack?.is_editable ?? false);
    }
    this.#showList();

    const canMove = pack?.takes_files && bytes !== undefined && bytes !== TOO_LARGE;
    const canAdd = this.ownPack?.takes_files;
    const canUndo = this.#trash.last !== undefined;
    const uses = { "new-file": canAdd, "add-files": canAdd, "rename-file": canMove, "delete-file": canMove };
    for (const [id, isOfUse] of Object.entries({ ...uses, "undo-delete": canUndo })) {
      byId(id, HTMLButtonElement).disabled = !isOfUse;
    }
  }

  /**
   * @param {string} path
   * @param {Bytes | undefined} bytes
   * @param {boolean} isEditable
   */
  #showFile(path, bytes, isEditable) {
    const text = bytes === undefined || bytes === TOO_LARGE ? undefined : textOf(bytes);
    byId("file-name", HTMLElement).textContent = isEditable || path === "" ? path : `${path} (to read only)`;
    byId("editor", HTMLElement).hidden = text === undefined;
    this.#preview.hidden = text !== undefined;
    URL.revokeObjectURL(this.#preview.querySelector("audio")?.src ?? "");
    this.#preview.replaceChildren(...(text === undefined ? previewOf(path, bytes) : []));
    if (text !== undefined) {
      this.#editor.show(path, text, isEditable);
    }
  }

  /** The user's own packs come first. */
  #showList() {
    const packs = this.#packs.toReversed();
    const paths = packs.map((pack) => this.#workspace.paths(pack.name));
    const listed = JSON.stringify([packs, paths]);
    if (listed !== this.#listed) {
      this.#listed = listed;
      const entry = (/** @type {string} */ path) => {
        return Object.assign(button(insideItsPack(path), () => this.open(path)), { title: path });
      };
      const groups = packs.map(({ name, is_editable }, index) => {
        return make("details", { open: is_editable }, make("summary", {}, name), ...paths[index].map(entry));
      });
      this.#list.replaceChildren(...groups);
    }
    const failing = new Set(this.#problems.filter((problem) => !problem.is_warning).map((problem) => problem.file));
    for (const entry of this.#list.querySelectorAll("button")) {
      entry.ariaCurrent = String(entry.title === this.#open);
      entry.classList.toggle("error", failing.has(entry.title));
    }
  }
}
