// Puts together the parts that a static site and `moonbox serve` share.

import { Desk } from "./desk.js";
import { showStatus } from "./dialogs.js";
import { onClick } from "./dom.js";
import { Jobs } from "./jobs.js";
import { Player } from "./player.js";
import { Report } from "./report.js";
import { offerSharing } from "./sharing.js";

/** @import { Status } from "./player.js" */
/** @import { Problem } from "./problems.js" */
/** @import { Pack, Project } from "./project.js" */
/** @import { Trash } from "./trash.js" */
/** @import { Workspace } from "./workspace.js" */

const HINT = "No need to save. Ctrl+Space completes. Esc, then Tab, leaves the editor.";
const READ_ONLY = "These files can only be read. Serve a folder of your own to edit it here.";

export class Studio {
  /** @type {(pack: string) => void} Hears whose files have been brought back. */
  onRestored = () => {};
  /** @type {(files: File[]) => unknown} */
  onDropped = (files) => this.desk.add(files);

  #project;
  #report;
  /** @type {Problem[]} The player's. */
  #problems = [];
  /** @type {Problem[]} Those that only the server can see. */
  #warnings = [];

  /**
   * @param {Project} project
   * @param {Workspace} workspace It must be empty still.
   * @param {Trash} trash
   */
  constructor(project, workspace, trash) {
    this.#project = project;
    this.player = new Player(workspace);
    this.jobs = new Jobs(this.player, workspace);
    this.desk = new Desk(workspace, trash, project.api, (pack) => this.onRestored(pack));
    this.#report = new Report(this.jobs, this.player, workspace, (file, line) => this.desk.showLine(file, line));
    offerSharing(this.jobs, () => (this.desk.ownPack ?? this.player.packs[0]).name);

    const { player } = this;
    onClick("play", () => player.play());
    onClick("design", () => {
      player.focus();
      player.press("f2");
    });
    onClick("restart", () => {
      player.beginRun();
      player.play();
    });
    // The game would stop if it lost the focus to one of these.
    document.querySelector("#stage > nav")?.addEventListener("mousedown", (event) => event.preventDefault());
    this.#listenIn(window, () => player.play());
    player.frame.addEventListener("load", () => this.#listenIn(player.frame.contentWindow, () => this.desk.focus()));
  }

  /** @param {"mods" | "folder" | "link"} mode Call it once there are packs. */
  start(mode) {
    document.body.dataset.mode = mode;
    this.#showHint();
    this.player.start(this.#project, {
      onStatus: (status) => this.#follow(status),
      showLine: (file, line) => this.desk.showLine(file, line),
    });
  }

  /** @param {Pack[]} packs As after a save. */
  load(packs) {
    this.player.load(packs);
    this.desk.showPacks(packs);
  }

  /** @param {Pack[]} packs In a new run. */
  switchTo(packs) {
    this.load(packs);
    this.player.beginRun();
    this.#report.close();
  }

  /** @param {[message: string, help: string | null][]} warnings */
  warn(warnings) {
    const nowhere = { is_warning: true, file: null, line: null, columns: null, notes: [] };
    this.#warnings = warnings.map(([message, help]) => ({ ...nowhere, message, help }));
    this.#showProblems();
  }

  /** @param {Status} status */
  #follow({ problems, is_replay }) {
    this.#problems = problems;
    this.#showProblems();
    document.getElementById("restart")?.replaceChildren(is_replay ? "Stop the replay" : "Restart");
  }

  #showHint() {
    const isReadOnly = document.body.dataset.mode === "folder" && this.desk.ownPack === undefined;
    showStatus(isReadOnly ? READ_ONLY : HINT);
  }

  /** @param {DataTransfer} dropped */
  #take({ items, files }) {
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      showStatus("A folder cannot be dropped here. Drop its files, or its zip.");
    } else {
      this.#showHint();
      this.onDropped([...files]);
    }
  }

  #showProblems() {
    const isNew = (/** @type {Problem} */ warning) => this.#problems.every((it) => it.message !== warning.message);
    this.desk.showProblems([...this.#problems, ...this.#warnings.filter(isNew)]);
  }

  /**
   * These come before the editor's and the game's own listeners.
   * @param {Window | null} target
   * @param {() => void} goToTheOtherSide
   */
  #listenIn(target, goToTheOtherSide) {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const withControl = event.ctrlKey || event.metaKey;
      // The browser would offer to save the page.
      if (withControl && event.key === "s") {
        event.preventDefault();
      }
      if (withControl && event.key === "Enter") {
        event.preventDefault();
        event.stopPropagation();
        goToTheOtherSide();
      }
    };
    /** @param {DragEvent} event */
    const onDrag = (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        event.stopPropagation();
        if (event.type === "drop" && document.body.dataset.mode !== "link") {
          this.#take(event.dataTransfer);
        }
      }
    };
    target?.addEventListener("keydown", onKey, { capture: true });
    target?.addEventListener("dragover", onDrag, { capture: true });
    target?.addEventListener("drop", onDrag, { capture: true });
  }
}
