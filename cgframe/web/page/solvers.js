// The view "Watch the solvers": two panes, which one set of controls steps through together.

import { positionOf, writePlace } from "./address.js";
import { byId, enable } from "./dom.js";
import { Pane } from "./pane.js";

const MILLISECONDS_A_STEP = 350;
const MILLISECONDS_AN_ADDRESS = 150; // a browser refuses to rewrite the address much more often
const MOST_MOVES_NAMED = 8;
const panes = { left: new Pane("left", loadTrees), right: new Pane("right", loadTrees) };
let shown = []; // the panes in use
let place = null; // the page's own, in which this view keeps its `step` and its `values`
let view = null;
let depth = 0; // of the trees, which may be less than the place asks for
let runner = null;
let addressTimer = null;

byId("panes").append(panes.left.element, panes.right.element);
byId("step").oninput = ({ target }) => stepTo(target.valueAsNumber);
byId("run").onclick = () => (runner ? pause() : run());
byId("max-min").onchange = ({ target }) => change({ values: target.checked ? "max-min" : "mover" });

export function leaveSolvers() {
  settle();
  for (const pane of Object.values(panes)) pane.stop();
}

export function showSolvers(newPlace, newView, go) {
  settle();
  [place, view] = [newPlace, newView];
  const hasChoice = view.solvers.length > 1;
  const sides = hasChoice ? ["left", "right"] : ["left"];
  shown = sides.map((side) => panes[side]);
  byId("one-solver").hidden = hasChoice;
  panes.right.element.hidden = !hasChoice;
  for (const side of sides) {
    const solver = place[side] || (hasChoice ? view.usual_solvers[side] : view.solvers[0][0]);
    panes[side].offer(view.solvers, solver, (chosen) => go({ [side]: chosen, step: null }));
    panes[side].turnTo({ ...positionOf(place), solver });
  }
  byId("watched").textContent = positionName();
  byId("depth").value = place.depth;
  byId("depth").onchange = ({ target }) =>
    target.value && target.reportValidity() && go({ depth: target.valueAsNumber, step: null });
  loadTrees();
}

const isFromCase = () => view.cases > 0 && place.from === "case" && !place.settings.length;
const lastMoves = () => place.moves.slice(0, place.at).slice(-MOST_MOVES_NAMED);

function positionName() {
  const start = isFromCase() ? `Case ${place.case}` : "The opening";
  const options = place.settings.length ? ` with ${place.settings.join(", ")}` : "";
  const many = place.at > MOST_MOVES_NAMED ? `${place.at} moves, ending ` : "";
  const moves = place.at ? `, then ${many}${lastMoves().join(", ")}` : "";
  return `${start}${options}${moves}. ${view.standing}`;
}

function fileName(title) {
  const parts = [
    view.game,
    isFromCase() && `case ${place.case}`,
    place.at && `after ${lastMoves().join(" ").slice(-60)}`,
    title,
    `depth ${depth}`,
    place.values === "max-min" && "max min",
  ];
  return parts.filter(Boolean).join(" ").toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-");
}

/** Trees of different depths cannot be compared, so both stop where either is too large. */
function loadTrees() {
  depth = Math.min(place.depth, ...shown.map((pane) => pane.deepest));
  for (const pane of shown) pane.load(depth);
  byId("depth-note").textContent =
    depth < place.depth ? `Shown to depth ${depth}, since a deeper tree is too large.` : "";
  showStep();
}

const lastStep = () => Math.max(1, ...shown.map((pane) => pane.steps.length)) - 1;

/** With no step chosen, or a chosen one that is none, each whole tree is shown. */
const currentStep = () =>
  Number.isInteger(place.step) && place.step >= 0 ? Math.min(place.step, lastStep()) : lastStep();

/** The next step that explains a cut-off in either pane. After the last, it is the first. */
function nextCutOff(now) {
  const steps = shown.flatMap((pane) => pane.steps.flatMap((s, at) => (s.is_cut_off ? [at] : [])));
  steps.sort((one, other) => one - other);
  return steps.find((step) => step > now) ?? steps[0] ?? -1;
}

function stepTo(step) {
  pause();
  change({ step });
}

/** Change what needs no search, and so no journey to the server. */
function change(changes) {
  Object.assign(place, changes);
  showStep();
  if (addressTimer === null) writePlace(place, false);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    addressTimer = null;
    writePlace(place, false);
  }, MILLISECONDS_AN_ADDRESS);
}

function showStep() {
  const [now, last] = [currentStep(), lastStep()];
  const isMaxMin = (byId("max-min").checked = place.values === "max-min");
  for (const pane of shown) pane.showStep(now, isMaxMin ? "max-min" : "mover", fileName);
  Object.assign(byId("step"), { max: last, value: now });
  const targets = {
    "first-step": 0,
    "step-back": now - 1,
    "step-on": now + 1,
    "last-step": last,
    "next-cut-off": nextCutOff(now),
  };
  for (const [id, wanted] of Object.entries(targets)) {
    const isPossible = wanted >= 0 && wanted <= last && wanted !== now;
    enable(byId(id), isPossible);
    byId(id).onclick = () => isPossible && stepTo(wanted);
  }
}

function run() {
  if (currentStep() === lastStep()) stepTo(0);
  byId("run").textContent = "Pause";
  runner = setInterval(() => {
    change({ step: currentStep() + 1 });
    if (currentStep() === lastStep()) pause();
  }, MILLISECONDS_A_STEP);
}

function pause() {
  clearInterval(runner);
  runner = null;
  byId("run").textContent = "Run";
}

/** Stop the timers, which belong to the place that is being left. */
function settle() {
  pause();
  clearTimeout(addressTimer);
  addressTimer = null;
}
