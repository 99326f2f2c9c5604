// The view "Play and analyse": a position, and what the solver is asked about it.

import { positionOf } from "./address.js";
import { markOnBoard, showBoard } from "./board.js";
import { byId, enable, keepHeights, saveSvg } from "./dom.js";
import { showHeadline, showRepetition } from "./headline.js";
import { review, showHistory } from "./history.js";
import { markInList, showMoves, tellLength } from "./moves.js";
import { showSetup } from "./setup.js";
import { showSides } from "./sides.js";
import { Task } from "./task.js";

const PAUSE_MILLISECONDS = 450; // before a reply, so that each move can be seen
const task = new Task(byId("thinking"));
let visit = new AbortController();

export function leavePlay() {
  visit.abort();
  task.clear();
}

/**
 * `how` says how the position was reached.
 *
 * - `isMove`: by a move, so the computer replies even in the middle of a line.
 * - `isResumed`: the user has asked the computer to move, so it does even at a repetition.
 * - `isPaused`: the computer waits, even at the end of the line.
 * - `hasFailed`: the next position could not be drawn, so the user may move for the computer.
 * - `isReloaded`: the rules have just been loaded again.
 */
export function showPlay(place, view, go, how) {
  const { signal } = (visit = new AbortController());
  const goTo = (at) => go({ at });
  const play = (name) => {
    const isKnown = place.moves[place.at] === name;
    const moves = isKnown ? place.moves : [...place.moves.slice(0, place.at), name];
    go(
      { moves, at: place.at + 1 },
      { isMove: true, isNew: !isKnown && place.at < place.moves.length },
    );
  };
  const playOwn = (name) => byId("play").dataset.turn === "computer" || play(name);
  const turn = turnOf(place, view, how);

  keepHeights([byId("position"), byId("choices")], [view.edition, place.case, place.settings]);
  showHeadline(view, how.isReloaded);
  showBoard(view, playOwn, how.isMove);
  showMoves(view, playOwn);
  showHistory(place, view, goTo);
  showSetup(place, view, go);
  showSides(place, go);
  showControls(place, view, go, turn);
  showTurn(turn, view, go);
  if (turn === "thinking") reply(place, view, go, play, signal);
  else if (place.margins === "shown") analyse(place, view, go, signal, turn === "user" && !view.result);
}

/** It is the "user" to move, or the computer is "thinking", "paused", "stuck" or "repeating". */
function turnOf({ computer, at, moves }, { player, result, repeats, line }, how) {
  if (result || !computer.includes(player)) return "user";
  if (how.hasFailed) return "stuck";
  if (how.isResumed) return "thinking";
  const isCycle =
    repeats !== null && line.slice(repeats, at).every((move) => computer.includes(move.player));
  if (isCycle) return "repeating";
  return !how.isPaused && (how.isMove || at === moves.length) ? "thinking" : "paused";
}

function showTurn(turn, view, go) {
  const isThinking = turn === "thinking";
  const isComputers = turn !== "user" && turn !== "stuck";
  byId("play").dataset.turn = isComputers ? "computer" : "user";
  for (const move of document.querySelectorAll("#moves button, .spot")) enable(move, !isComputers);
  const words = {
    thinking: `${view.player} is thinking…`,
    paused: `Paused. Press Play on to let ${view.player} move.`,
    stuck: `${view.player} has not moved. You may choose a move for it.`,
    repeating: "Play that never ends adds no points.",
  };
  if (words[turn]) byId("verdict").textContent = words[turn];
  if (turn === "repeating") showRepetition(view);

  enable(byId("play-on"), turn !== "user");
  byId("play-on").textContent = isThinking ? "Pause" : "Play on";
  byId("play-on").onclick = () =>
    turn === "user" || go({}, { isPaused: isThinking, isResumed: !isThinking });
}

function showControls(place, view, go, turn) {
  const end = place.moves.length;
  const targets = { "to-start": 0, back: place.at - 1, forward: place.at + 1, "to-end": end };
  for (const [id, at] of Object.entries(targets)) {
    const isPossible = at >= 0 && at <= end && at !== place.at;
    enable(byId(id), isPossible);
    byId(id).onclick = () => isPossible && go({ at });
  }
  byId("common-length").textContent = "";
  byId("legend").hidden = place.margins !== "shown" || view.result;
  byId("show-margins").checked = place.margins === "shown";
  const how = { isResumed: turn === "thinking", isPaused: turn !== "thinking" };
  byId("show-margins").onchange = ({ target }) =>
    go({ margins: target.checked ? "shown" : "hidden" }, how);
  byId("save").onclick = () => saveSvg(view.game, view.svg);
}

async function reply(place, view, go, play, signal) {
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  let move;
  const isProved = await task.run("reply", positionOf(place), {
    onAnswer: (answer) => (move = answer.reply),
    retry: () => go({}, { isResumed: true }),
    playGuess: play,
  });
  if (isProved) await pause;
  if (signal.aborted) return;
  if (isProved) play(move);
  else showTurn("stuck", view, go);
}

async function analyse(place, view, go, signal, tellsVerdict) {
  const onAnswer = (answer) => {
    if (answer.verdict && tellsVerdict) byId("verdict").textContent = answer.verdict;
    if (answer.margin) for (const mark of [markOnBoard, markInList]) mark(answer.move, answer);
    if (answer.common) byId("common-length").textContent = answer.common;
    if (answer.svg) byId("save").onclick = () => saveSvg(view.game, answer.svg);
    for (const [name, words] of answer.lengths ?? []) tellLength(name, words);
  };
  const retry = () => go({}, { isPaused: true });
  if (await task.run("margins", positionOf(place), { onAnswer, retry }))
    review(place, view, (at) => go({ at }), signal);
  else if (tellsVerdict && !signal.aborted)
    byId("verdict").textContent ||= "This position has not been solved.";
}
