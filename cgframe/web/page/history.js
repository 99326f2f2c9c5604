// The moves played, with their mistakes marked.

import { positionOf } from "./address.js";
import { byId, html, refill, reveal, sentence } from "./dom.js";
import { ask } from "./server.js";

const verdicts = new Map(); // for the position after a move: its mistake, or null
const keyOf = (place, at) => JSON.stringify(positionOf(place, at + 1));
const MARKS = { good: ", a best move", mistake: ", a mistake", unjudged: ", not judged" };

/** `why` says why some moves have no verdict. */
export function showHistory(place, view, goTo, why = "") {
  const isJudging = place.margins === "shown";
  const mistakes = view.line.map((_, at) => isJudging && verdicts.get(keyOf(place, at)));
  const marks = mistakes.map(
    (mistake) => isJudging && (mistake ? "mistake" : mistake === null ? "good" : "unjudged"),
  );
  const items = view.line.map((move, at) =>
    html(
      "li",
      { class: at >= place.at && "later" },
      html(
        "button",
        {
          class: marks[at],
          "aria-current": at + 1 === place.at && "step",
          "aria-label": `${at + 1}. ${move.player} ${move.name}${MARKS[marks[at]] ?? ""}`,
          onclick: () => goTo(at + 1),
        },
        html("small", {}, `${at + 1}`),
        html("span", { class: `player ${move.player}` }, move.player),
        move.name,
        isJudging && html("b", {}, mistakes[at] && "?"),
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
  const note = marks.includes("unjudged") ? `Moves marked … have not been judged. ${why}` : "";
  byId("review-note").textContent = items.length ? note : "No move yet.";
}

/** Judge the moves that have no verdict yet. */
export async function review(place, view, goTo, signal) {
  const last = view.line.findLastIndex((_, at) => !verdicts.has(keyOf(place, at)));
  if (last < 0) return;
  let [why, isShown] = ["The search reached a limit.", false];
  try {
    for await (const answer of ask("review", positionOf(place, last + 1), signal)) {
      if ("at" in answer) verdicts.set(keyOf(place, answer.at), answer.mistake);
      // Replacing the buttons at every pulse could lose a click.
      if (answer.pulse && !isShown) showHistory(place, view, goTo, "Looking for mistakes…");
      isShown = "pulse" in answer;
    }
  } catch (error) {
    why = sentence(error.message);
  }
  if (!signal.aborted) showHistory(place, view, goTo, why);
}
