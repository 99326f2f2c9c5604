// One solver's pane: the choice of solver, its search, and what it says at each step.

import { html, saveSvg } from "./dom.js";
import { Task } from "./task.js";
import { Outline } from "./tree.js";

export class Pane {
  #select;
  #task;
  #outline;
  #count = html("p", { class: "count" });
  #words = html("p", { class: "words", "aria-live": "polite" });
  #notes = html("p", { class: "quiet" });
  #save = html("button", {}, "Save picture");
  #body;
  #onChange;
  #subject = null; // the solver and the position, as JSON
  #depth = 0;
  #running = null; // stands for the search under way
  #isHalted = false; // cancelled or failed, which only "Try again" or another subject undoes
  #search = null;
  #wording = null;
  /** The greatest depth at which this subject's tree is not too large, as far as is known. */
  deepest = Infinity;

  constructor(side, onChange) {
    const progress = html("div", { class: "task", hidden: true });
    this.#task = new Task(progress);
    this.#onChange = onChange;
    this.#select = html("select", { "aria-label": `The ${side} solver` });
    this.#outline = new Outline(`The ${side} tree`);
    const foot = html("div", { class: "row" }, this.#notes, this.#save);
    const watched = [this.#count, this.#words, this.#outline.element];
    this.#body = html("div", { hidden: true }, html("div", { class: "watched" }, ...watched), foot);
    const parts = [this.#select, progress, this.#body];
    this.element = html("section", { class: "card pane", id: side }, ...parts);
  }

  get steps() {
    return this.#search?.steps ?? [];
  }

  get title() {
    return this.#select.selectedOptions[0]?.text ?? "";
  }

  offer(solvers, chosen, choose) {
    this.#select.replaceChildren(
      ...solvers.map(([value, title]) => html("option", { value }, title)),
    );
    this.#select.value = chosen;
    this.#select.onchange = () => choose(this.#select.value);
  }

  /** Drop a search that is under way. The next `load` begins it again. */
  stop() {
    if (!this.#running) return;
    this.#running = null;
    this.#task.clear();
  }

  turnTo(subject) {
    if (this.#subject === JSON.stringify(subject)) return;
    this.#subject = JSON.stringify(subject);
    [this.#running, this.#isHalted, this.#search, this.deepest] = [null, false, null, Infinity];
  }

  load(depth) {
    const hasIt = this.#depth === depth && (this.#search || this.#running);
    this.#depth = depth;
    if (!hasIt && !this.#isHalted) this.#ask();
  }

  async #ask() {
    const run = (this.#running = {});
    [this.#isHalted, this.#search, this.#wording, this.#body.hidden] = [false, null, null, true];
    const onAnswer = (search) => {
      const kept = Math.max(search.depth, 1);
      if (kept < this.#depth) this.deepest = this.#depth = kept;
      [this.#search, this.#running] = [search, null];
      this.#onChange();
    };
    const request = { ...JSON.parse(this.#subject), depth: this.#depth };
    await this.#task.run("tree", request, { onAnswer, retry: () => this.#ask() });
    if (this.#running === run) [this.#running, this.#isHalted] = [null, true];
  }

  /** `fileName` gives a name for the picture, from the solver's title. */
  showStep(wanted, values, fileName) {
    const search = this.#search;
    if (!search) return;
    const wording = search.wordings[values];
    if (this.#wording !== wording) {
      this.#wording = wording;
      this.#outline.build(search.roots, wording.rows);
      this.#notes.textContent = [wording.summary, ...search.notes].join(" ");
      this.#body.hidden = false;
    }
    this.#save.onclick = () => saveSvg(fileName(this.title), wording.svg);
    const last = search.steps.length - 1;
    const step = Math.min(wanted, last);
    const now = search.steps[step];
    this.#count.replaceChildren(
      ...tally(now.positions, search.positions, "position"),
      ...(search.cut_offs ? [", ", ...tally(now.cut_offs, search.cut_offs, "cut-off")] : []),
    );
    this.#words.textContent = wording.steps[step] + (step === last ? " Done." : "");
    this.#outline.showStep(step, now.row);
  }
}

const tally = (now, all, noun) => [
  html("strong", {}, now.toLocaleString("en")),
  ` of ${all.toLocaleString("en")} ${noun}${all === 1 ? "" : "s"}`,
];
