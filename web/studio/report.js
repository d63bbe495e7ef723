// The Check button: the tests of the user's own packs, and then `moonbox check`.

import { button, byId, make, messageOf, onClick, picture } from "./dom.js";
import { Refusal } from "./jobs.js";
import { describe } from "./problems.js";

/** @import { Jobs, Progress } from "./jobs.js" */
/** @import { Player } from "./player.js" */
/** @import { Problem, ShowLine } from "./problems.js" */
/** @import { Bytes } from "./text.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{ picture: number | null, replay: number | null }} Evidence */
/** @typedef {{ name: string, problem: Problem | null }} Test */

/**
 * @typedef {object} Checked
 * @property {string} verdict
 * @property {Evidence} evidence
 * @property {{ code: string, problem: Problem, evidence: Evidence }[]} findings
 * @property {{ name: string, verdict: string, evidence: Evidence }[]} goals
 * @property {string | null} timing
 * @property {string[]} skipped
 */

export class Report {
  #panel = byId("report", HTMLElement);
  #head = make("header", {});
  #list = make("ul", {});
  #outdated = make("p", { className: "warning" }, "The files have changed since. Check again.");
  #running = new AbortController();
  #jobs;
  #player;
  #showLine;

  /**
   * @param {Jobs} jobs
   * @param {Player} player
   * @param {Workspace} workspace
   * @param {ShowLine} showLine
   */
  constructor(jobs, player, workspace, showLine) {
    this.#jobs = jobs;
    this.#player = player;
    this.#showLine = showLine;
    this.#panel.append(this.#head, this.#outdated, this.#list);
    workspace.listen(() => {
      this.#outdated.hidden = false;
    });
    onClick("check", () => this.#run());
  }

  close() {
    this.#running.abort();
    this.#panel.hidden = true;
  }

  async #run() {
    this.#running.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const options = { signal, onProgress: this.#showBeginning() };
    const began = performance.now();
    try {
      const packs = this.#player.packs.filter((pack) => pack.is_editable).map((pack) => pack.name);
      const tested = await this.#jobs.run({ kind: "test", packs }, options);
      this.#showTests(/** @type {Test[]} */ (tested.value));
      const checked = await this.#jobs.run({ kind: "check" }, options);
      this.#panel.dataset.milliseconds = String(performance.now() - began);
      this.#showChecked(/** @type {Checked} */ (checked.value), checked.outputs);
    } catch (error) {
      if (error instanceof Refusal) {
        this.#list.replaceChildren(...error.problems.map((problem) => describe(problem, this.#showLine)));
        this.#showEnd("error", "The game does not load with these files.");
      } else if (!signal.aborted) {
        this.#showEnd("error", `Check has failed: ${messageOf(error)}`);
      }
    }
  }

  /** @returns {(progress: Progress) => void} */
  #showBeginning() {
    const label = make("strong", {}, "Checking");
    const bar = make("progress", { ariaLabel: "Checking" });
    const stop = button("Stop", () => {
      this.#running.abort();
      this.#showEnd("dim", "Stopped.");
    });
    this.#head.replaceChildren(label, bar, stop);
    this.#list.replaceChildren();
    this.#outdated.hidden = true;
    this.#panel.hidden = false;
    stop.focus();
    return ({ title, done, steps }) => {
      label.textContent = `Checking: ${title}`;
      bar.max = Math.max(steps, 1);
      bar.value = done;
      if (steps === 0) {
        bar.removeAttribute("value");
      }
    };
  }

  /**
   * @param {string} className
   * @param {string} text
   * @param {Node[]} more
   */
  #showEnd(className, text, ...more) {
    const hadFocus = this.#head.contains(document.activeElement);
    const close = button("Close", () => this.close());
    this.#head.replaceChildren(make("strong", { className, role: "status" }, text), ...more, close);
    if (hadFocus) {
      this.#panel.focus();
    }
  }

  /** @param {Test[]} tests */
  #showTests(tests) {
    const failed = tests.flatMap(({ name, problem }) => (problem === null ? [] : [{ name, problem }]));
    const count = `Tests: ${tests.length - failed.length} passed, ${failed.length} failed`;
    if (tests.length > 0) {
      this.#list.append(make("li", { className: failed.length === 0 ? "good" : "error" }, count));
    }
    for (const { name, problem } of failed) {
      const item = describe(problem, this.#showLine);
      item.prepend(make("div", {}, name));
      this.#list.append(item);
    }
  }

  /**
   * @param {Evidence} evidence
   * @param {Bytes[]} outputs
   * @returns {Node[]}
   */
  #shown(evidence, outputs) {
    const { picture: image, replay } = evidence;
    const watch = () => {
      this.#player.beginRun(outputs[replay ?? 0]);
      this.#player.focus();
    };
    return [
      ...(image === null ? [] : [picture(outputs[image], "What was found")]),
      ...(replay === null ? [] : [button("Watch", watch)]),
    ];
  }

  /**
   * @param {Checked} checked
   * @param {Bytes[]} outputs
   */
  #showChecked({ verdict, evidence, findings, goals, timing, skipped }, outputs) {
    for (const finding of findings) {
      const item = describe(finding.problem, this.#showLine);
      item.prepend(make("span", { className: "dim" }, `[${finding.code}] `));
      item.append(...this.#shown(finding.evidence, outputs));
      this.#list.append(item);
    }
    for (const goal of goals) {
      this.#list.append(make("li", {}, `${goal.name}: ${goal.verdict} `, ...this.#shown(goal.evidence, outputs)));
    }
    if (timing !== null) {
      this.#list.append(make("li", {}, make("pre", {}, timing)));
    }
    for (const sentence of skipped) {
      this.#list.append(make("li", { className: "dim" }, `Not checked: ${sentence}`));
    }
    const color = { survivable: "good", impossible: "error" }[verdict.split(":")[0]] ?? "warning";
    this.#showEnd(color, verdict, ...this.#shown(evidence, outputs));
  }
}
