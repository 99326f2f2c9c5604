// Go from place to place: ask the server for its view, write the address, and show it.

import { lineOf, readPlace, writePlace } from "./address.js";
import { byId, sentence } from "./dom.js";
import { leavePlay, showPlay } from "./play.js";
import { ask } from "./server.js";
import { leaveSolvers, showSolvers } from "./solvers.js";

const KEYS = ["Home", "ArrowLeft", "ArrowRight", "End"]; // in the order of the buttons in `.steps`
let place = null;
let journey = new AbortController();

/** A place that the server rejects is not taken, so the page stays as it was. */
async function go(changes, { isNew = false, isMove = false } = {}) {
  journey.abort();
  const { signal } = (journey = new AbortController());
  const wanted = { ...place, ...changes };
  document.body.setAttribute("aria-busy", true);
  try {
    for await (const view of ask("view", lineOf(wanted), signal)) {
      place = { ...wanted, moves: view.line.map((move) => move.name), at: view.at };
      showFailure("");
      show(view, isMove);
      writePlace(place, isNew);
    }
  } catch (error) {
    if (!signal.aborted) showFailure(sentence(error.message));
  }
  if (!signal.aborted) document.body.removeAttribute("aria-busy");
}

function show(view, isMove) {
  const isWatching = place.view === "solvers";
  document.title = `${view.game} · cgframe`;
  byId("game").textContent = view.game.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  byId("summary").textContent = view.summary;
  for (const [name, isShown] of [
    ["play", !isWatching],
    ["solvers", isWatching],
  ]) {
    byId(name).hidden = !isShown;
    byId(`to-${name}`).setAttribute("aria-pressed", isShown);
    byId(`to-${name}`).onclick = () => isShown || go({ view: name });
  }
  leavePlay();
  leaveSolvers();
  (isWatching ? showSolvers : showPlay)(place, view, go, isMove);
}

function showFailure(message) {
  const box = byId("failure");
  box.hidden = !message;
  box.querySelector("span").textContent = message;
  box.querySelector("a").hidden = place !== null;
  if (message) box.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  const button = document.querySelector("main:not([hidden]) .steps")?.children[
    KEYS.indexOf(event.key)
  ];
  if (!button) return;
  event.preventDefault();
  button.click();
});
addEventListener("hashchange", () => go(readPlace()));
go(readPlace());
