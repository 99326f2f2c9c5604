// The legal moves as a list, in the game's own order, so that it gives no hint and never jumps.

import { pointAt } from "./board.js";
import { byId, html, refill } from "./dom.js";

let rows = new Map();

export function showMoves(view, play) {
  rows = new Map(view.moves.map(({ name }) => [name, row(name, play)]));
  const longest = view.moves.reduce((most, { name }) => Math.max(most, name.length), 0);
  byId("moves").style.setProperty("--letters", longest);
  refill(
    byId("moves"),
    rows.size ? rows.values() : [html("p", { class: "quiet" }, "None is left.")],
  );
}

export function markInList(name, { margin, is_best: isBest }) {
  rows.get(name).classList.toggle("best", isBest);
  rows.get(name).querySelector(".margin").textContent = isBest ? `★ ${margin}` : margin;
}

export const tellLength = (name, words) => rows.get(name).append(html("small", {}, words));

function row(name, play) {
  const [point, stopPointing] = [true, false].map((isOn) => () => pointAt(name, isOn));
  return html(
    "button",
    {
      onclick: () => play(name),
      onpointerenter: point,
      onpointerleave: stopPointing,
      onfocus: point,
      onblur: stopPointing,
    },
    html("span", { class: "name" }, name),
    html("span", { class: "margin" }),
  );
}
