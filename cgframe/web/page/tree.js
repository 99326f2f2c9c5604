// One solver's pane: its tree as an outline, shown as far as a given step.

import { html, reveal, saveSvg } from "./dom.js";
import { Task } from "./task.js";

export class Pane {
  #select;
  #task;
  #count = html("p", { class: "count" });
  #words = html("p", { class: "words", "aria-live": "polite" });
  #box;
  #notes = html("p", { class: "quiet" });
  #save = html("button", {}, "Save picture");
  #body;
  #asked = "";
  #search = null;
  #rows = [];

  constructor(side) {
    const progress = html("div", { class: "task", hidden: true });
    this.#task = new Task(progress);
    this.#select = html("select", { "aria-label": `The ${side} solver` });
    this.#box = html("div", {
      class: "tree",
      tabindex: 0,
      role: "group",
      "aria-label": `The ${side} tree`,
    });
    const foot = html("div", { class: "row" }, this.#notes, this.#save);
    this.#body = html("div", {}, this.#count, this.#words, this.#box, foot);
    this.element = html(
      "section",
      { class: "card pane", id: side },
      this.#select,
      progress,
      this.#body,
    );
  }

  get steps() {
    return this.#search?.steps.length ?? 0;
  }

  offer(solvers, chosen, choose) {
    this.#select.replaceChildren(
      ...solvers.map(([value, title]) => html("option", { value }, title)),
    );
    this.#select.value = chosen;
    this.#select.onchange = () => choose(this.#select.value);
  }

  stop() {
    this.#task.clear();
  }

  load(request, onChange) {
    if (this.#search && this.#asked === JSON.stringify(request)) return;
    this.#asked = JSON.stringify(request);
    this.#search = null;
    this.#body.hidden = true;
    const onAnswer = (search) => {
      this.#build(search);
      onChange();
    };
    this.#task.run("tree", request, { onAnswer, retry: () => this.load(request, onChange) });
  }

  showStep(wanted) {
    if (!this.#search) return;
    const step = Math.min(wanted, this.steps - 1);
    const { row, positions, words } = this.#search.steps[step];
    for (const [at, { node, element }] of this.#rows.entries()) {
      const state = step < node.entering ? "ahead" : step < node.leaving ? "open" : "done";
      if (element.dataset.state !== state) element.dataset.state = state;
      element.classList.toggle("current", at === row);
    }
    const [now, all] = [positions, this.#search.positions].map((count) => count.toLocaleString("en"));
    this.#count.replaceChildren(html("strong", {}, now), ` of ${all} positions`);
    this.#words.textContent = step === this.steps - 1 ? `${words} Done.` : words;
    reveal(this.#box, this.#rows[row].element);
  }

  #build(search) {
    this.#search = search;
    this.#rows = [];
    this.#box.replaceChildren(this.#list(search.roots));
    this.#notes.textContent = [search.summary, ...search.notes].join(" ");
    this.#save.onclick = () => saveSvg("tree", search.svg);
    this.#body.hidden = false;
  }

  #list(nodes) {
    const items = nodes.map((node) => {
      const element = rowOf(node);
      this.#rows.push({ node, element });
      return html("li", {}, element, node.children.length && this.#list(node.children));
    });
    return html("ul", {}, ...items);
  }
}

function rowOf(node) {
  const board = node.svg
    ? html("img", {
        src: `data:image/svg+xml,${encodeURIComponent(node.svg)}`,
        alt: "",
        loading: "lazy",
      })
    : html("pre", {}, node.text);
  return html(
    "div",
    { class: `node ${node.kind}${node.is_best ? " best" : ""}` },
    board,
    html(
      "span",
      { class: "about" },
      html("b", {}, node.move),
      node.window && html("small", { class: "window" }, `window ${node.window}`),
      node.remark && html("small", { class: "remark" }, node.remark),
    ),
    node.result &&
      html("span", { class: `result ${node.player}` }, `${node.is_best ? "★ " : ""}${node.result}`),
  );
}
