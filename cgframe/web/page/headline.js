// The words that say how the game stands, and what has just happened.

import { byId } from "./dom.js";

export function showHeadline(view, isReloaded) {
  Object.assign(byId("mover"), {
    textContent: view.player,
    className: `player ${view.player}`,
    hidden: view.result,
  });
  byId("standing").textContent = standingOf(view);
  byId("verdict").textContent = view.reckoning ?? "";
  byId("last-move").textContent = lastMoveOf(view) + (isReloaded ? " The rules were loaded again." : "");
}

function standingOf(view) {
  if (view.result) return `Game over: ${view.result}.`;
  if (view.must_pass) return `${view.player} has no move, and must pass.`;
  return (view.had_to_pass ? `${view.line[view.at - 1].player} had to pass. ` : "") + view.standing;
}

function lastMoveOf({ line, at, result, repeats }) {
  if (!at) return "";
  const { player, name, gain, extra_turn: isExtraTurn } = line[at - 1];
  const scores = gain ? `, for ${gain}` : "";
  const again = isExtraTurn && !result ? ", and moves again" : "";
  const before = repeats === null ? "" : " This position has come up before.";
  return `${player} played ${name}${scores}${again}.${before}`;
}

export function showRepetition({ at, repeats }) {
  const since = repeats ? `after move ${repeats}` : "at the start";
  byId("standing").textContent = `Play has stopped, since move ${at} repeats the position ${since}.`;
}
