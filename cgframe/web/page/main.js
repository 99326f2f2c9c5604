// Go from place to place: ask the server for its view, write the address, and show it.

import { lineOf, readPlace, writePlace } from "./address.js";
import { guardClicks } from "./clicks.js";
import { byId, sentence } from "./dom.js";
import { leavePlay, showPlay } from "./play.js";
import { ask } from "./server.js";
import { leaveSolvers, showSolvers } from "./solvers.js";
import { fetchView } from "./waiting.js";

const KEYS = ["Home", "ArrowLeft", "ArrowRight", "End"]; // in the order of the buttons in `.steps`
const WATCH_MILLISECONDS = 1000;
let place = null;
let shownView = null;
let edition = null; // of the rules, as last heard
let journey = new AbortController();

/** A place that the server rejects is not taken. With `isAddress`, there is no other to show. */
async function go(changes, { isNew = false, isAddress = false, ...how } = {}) {
  journey.abort();
  leavePlay(); // at once, or the computer's reply could overtake this journey
  const { signal } = (journey = new AbortController());
  const wanted = { ...place, ...changes };
  try {
    const view = await fetchView(lineOf(wanted), signal);
    const isReloaded = shownView !== null && shownView.edition !== view.edition;
    const moves = view.line.map((move) => move.name);
    [shownView, edition] = [view, view.edition];
    place = { ...wanted, game: view.identity, edition, moves, at: view.at };
    showFailure("");
    show(view, { ...how, isReloaded });
    writePlace(place, isNew);
  } catch (error) {
    if (signal.aborted) return;
    if (isAddress || !place) showNothing();
    else show(shownView, { hasFailed: true });
    showFailure(sentence(error.message));
  }
}

const goToAddress = () => go(readPlace(), { isAddress: true });

/** Follow the address at first, and again whenever the rules are edited or the server restarts. */
async function watchRules() {
  try {
    for await (const answer of ask("edition", {}, new AbortController().signal)) {
      if (answer.edition !== edition) goToAddress();
      edition = answer.edition;
    }
  } catch (error) {
    if (!edition) showFailure(error.message); // or else the next click will tell
  }
  setTimeout(watchRules, WATCH_MILLISECONDS);
}

function showNothing() {
  place = null;
  leaveSolvers();
  for (const id of ["play", "solvers"]) {
    byId(id).hidden = true;
    byId(`to-${id}`).onclick = null;
  }
}

function show(view, how) {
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
    byId(`to-${name}`).onclick = () => isShown || go({ view: name, step: null });
  }
  leavePlay();
  if (!isWatching) leaveSolvers();
  (isWatching ? showSolvers : showPlay)(place, view, go, how);
}

function showFailure(message) {
  const box = byId("failure");
  box.hidden = !message;
  box.querySelector("span").textContent = message;
  box.querySelector("a").hidden = place !== null;
  if (message) box.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("#play :is(input:not([type=checkbox]), select)");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  const button = document.querySelector("main:not([hidden]) .steps")?.children[
    KEYS.indexOf(event.key)
  ];
  if (!button) return;
  event.preventDefault();
  button.click();
});
addEventListener("hashchange", goToAddress);
guardClicks();
watchRules();
