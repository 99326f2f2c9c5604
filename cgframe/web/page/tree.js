// One solver's tree as an outline, shown as far as a given step.

import { html, reveal } from "./dom.js";

export class Outline {
  element;
  #rows = [];

  constructor(label) {
    this.element = html("div", { class: "tree", tabindex: 0, role: "group", "aria-label": label });
  }

  /** `words` holds the words of each row, parents first. */
  build(roots, words) {
    this.#rows = [];
    this.element.replaceChildren(this.#list(roots, words));
  }

  showStep(step, current) {
    for (const [at, { node, history, element, numbers }] of this.#rows.entries()) {
      const state = step < node.entering ? "ahead" : step < node.leaving ? "open" : "done";
      if (element.dataset.state !== state) element.dataset.state = state;
      element.classList.toggle("current", at === current);
      const now = history.findLast(([since]) => since <= step)?.[1] ?? "";
      if (numbers.textContent !== now) numbers.textContent = now;
    }
    reveal(this.element, this.#rows[current].element);
  }

  #list(nodes, words) {
    const items = nodes.map((node) => {
      const own = words[this.#rows.length];
      const numbers = html("small", { class: "numbers" });
      const element = rowOf(node, own, numbers);
      this.#rows.push({ node, history: own.numbers, element, numbers });
      return html("li", {}, element, node.children.length && this.#list(node.children, words));
    });
    return html("ul", {}, ...items);
  }
}

function rowOf(node, { move, aim, result }, numbers) {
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
      html("b", {}, move),
      aim && html("small", { class: "window" }, aim),
      numbers,
      node.label && html("small", { class: "remark label" }, node.label),
      node.work && html("small", { class: "remark" }, node.work),
    ),
    result && html("span", { class: `result ${node.player}` }, `${node.is_best ? "★ " : ""}${result}`),
  );
}
