// The moves played, with their mistakes marked.

import { positionOf } from "./address.js";
import { byId, html, refill, reveal, sentence } from "./dom.js";
import { ask } from "./server.js";

const verdicts = new Map(); // for the position after a move: its mistake, or null
const keyOf = (place, at) => JSON.stringify(positionOf(place, at + 1));

export function showHistory(place, view, goTo) {
  const mistakes = view.line.map(
    (_, at) => place.margins === "shown" && verdicts.get(keyOf(place, at)),
  );
  const items = view.line.map((move, at) =>
    html(
      "li",
      { class: at >= place.at && "later" },
      html(
        "button",
        {
          class: Boolean(mistakes[at]) && "mistake",
          "aria-current": at + 1 === place.at && "step",
          "aria-label": `${at + 1}. ${move.player} ${move.name}${mistakes[at] ? ", a mistake" : ""}`,
          onclick: () => goTo(at + 1),
        },
        html("small", {}, `${at + 1}`),
        html("span", { class: `player ${move.player}` }, move.player),
        move.name,
        mistakes[at] && html("b", {}, "?"),
      ),
    ),
  );
  refill(byId("history"), items);
  if (place.at) reveal(byId("history"), items[place.at - 1]);
  byId("mistakes").replaceChildren(
    ...view.line.flatMap(({ player, name }, at) =>
      mistakes[at] ? [html("li", {}, `${at + 1}. ${player} ${name} ${mistakes[at]}.`)] : [],
    ),
  );
  byId("review-note").textContent = items.length ? "" : "No move yet.";
}

/** Judge the moves that have no verdict yet. */
export async function review(place, view, goTo, signal) {
  const unjudged = () => [...view.line.keys()].filter((at) => !verdicts.has(keyOf(place, at)));
  if (!unjudged().length) return;
  const note = byId("review-note");
  try {
    for await (const answer of ask("review", positionOf(place, unjudged().at(-1) + 1), signal)) {
      if ("at" in answer) verdicts.set(keyOf(place, answer.at), answer.mistake);
      if (answer.mistake) showHistory(place, view, goTo);
      if (answer.pulse) note.textContent = "Looking for mistakes…";
    }
    const last = unjudged().at(-1);
    note.textContent =
      last === undefined ? "" : `Moves up to number ${last + 1} could not be judged in time.`;
  } catch (error) {
    if (!signal.aborted) note.textContent = sentence(error.message);
  }
}
