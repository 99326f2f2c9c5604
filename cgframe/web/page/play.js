// The view "Play and analyse": a position, and what the solver is asked about it.

import { positionOf } from "./address.js";
import { markOnBoard, showBoard } from "./board.js";
import { byId, enable, saveSvg } from "./dom.js";
import { review, showHistory } from "./history.js";
import { markInList, showMoves, tellLength } from "./moves.js";
import { showSetup } from "./setup.js";
import { Task } from "./task.js";

const PAUSE_MILLISECONDS = 450; // before a reply, so that each move can be seen
const task = new Task(byId("thinking"));
let visit = new AbortController();

export function leavePlay() {
  visit.abort();
  task.clear();
}

/** `isMove` says that a move was just played, and that the player is not only looking back. */
export function showPlay(place, view, go, isMove) {
  visit = new AbortController();
  const goTo = (at) => go({ at });
  const play = (name) => {
    const isKnown = place.moves[place.at] === name;
    const moves = isKnown ? place.moves : [...place.moves.slice(0, place.at), name];
    go(
      { moves, at: place.at + 1 },
      { isMove: true, isNew: !isKnown && place.at < place.moves.length },
    );
  };
  const isLive = isMove || place.at === place.moves.length;
  const isReplyDue =
    isLive && !view.result && place.computer.includes(view.player) && !isEndless(place, view);
  // A hasty second click must not play for the computer.
  const playOwn = (name) => (isReplyDue && byId("thinking").hidden) || play(name);

  // With no picture to click, the list of moves belongs next to the board.
  const [column, choices] = [byId("left-column"), byId("choices")];
  if (view.text !== null && !column.contains(choices)) column.append(choices);
  showWords(view);
  showBoard(view, playOwn, isMove);
  showMoves(view, playOwn);
  showHistory(place, view, goTo);
  showSetup(place, view, go);
  showControls(place, view, go);
  if (isReplyDue) reply(place, view, play, visit.signal);
  else if (place.margins === "shown") analyse(place, view, goTo, visit.signal);
}

/** Whether the position has come round again with no move of the user's. */
const isEndless = ({ computer, at }, { repeats, line }) =>
  repeats !== null && line.slice(repeats, at).every(({ player }) => computer.includes(player));

function showWords(view) {
  Object.assign(byId("mover"), {
    textContent: view.player,
    className: `player ${view.player}`,
    hidden: view.result,
  });
  byId("standing").textContent = view.result ? `Game over: ${view.result}.` : view.standing;
  byId("verdict").textContent = byId("common-length").textContent = "";
  const last = view.line[view.at - 1];
  const scores = last?.gain ? `, for ${last.gain}` : "";
  const again = last?.extra_turn && !view.result ? ", and moves again" : "";
  const repeats = view.repeats === null ? "" : " This position has come up before.";
  byId("last-move").textContent = last
    ? `${last.player} played ${last.name}${scores}${again}.${repeats}`
    : "";
}

function showControls(place, view, go) {
  const end = place.moves.length;
  const targets = { "to-start": 0, back: place.at - 1, forward: place.at + 1, "to-end": end };
  for (const [id, at] of Object.entries(targets)) {
    const isPossible = at >= 0 && at <= end && at !== place.at;
    enable(byId(id), isPossible);
    byId(id).onclick = () => isPossible && go({ at });
  }
  byId("legend").hidden = place.margins !== "shown" || view.result;
  byId("show-margins").checked = place.margins === "shown";
  byId("show-margins").onchange = ({ target }) =>
    go({ margins: target.checked ? "shown" : "hidden" });
  byId("computer").value = place.computer;
  byId("computer").onchange = ({ target }) => go({ computer: target.value }, { isMove: true });
  byId("save").onclick = () => saveSvg(view.game, view.svg);
}

async function reply(place, view, play, signal) {
  byId("verdict").textContent = `${view.player} is thinking…`;
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  let move;
  const isProved = await task.run("reply", positionOf(place), {
    onAnswer: (answer) => (move = answer.reply),
    retry: () => reply(place, view, play, signal),
    playGuess: play,
  });
  if (isProved) await pause;
  if (signal.aborted) return;
  if (isProved) play(move);
  else
    byId("verdict").textContent = `${view.player} has no proved move. You may choose one for it.`;
}

async function analyse(place, view, goTo, signal) {
  const onAnswer = (answer) => {
    if (answer.verdict && !view.result) byId("verdict").textContent = answer.verdict;
    if (answer.margin) for (const mark of [markOnBoard, markInList]) mark(answer.move, answer);
    if (answer.common) byId("common-length").textContent = answer.common;
    if (answer.svg) byId("save").onclick = () => saveSvg(view.game, answer.svg);
    for (const [name, words] of answer.lengths ?? []) tellLength(name, words);
  };
  const retry = () => analyse(place, view, goTo, signal);
  if (await task.run("margins", positionOf(place), { onAnswer, retry }))
    review(place, view, goTo, signal);
}
