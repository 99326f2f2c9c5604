// The view "Watch the solvers": two panes, which one set of controls steps through together.

import { positionOf } from "./address.js";
import { byId, enable } from "./dom.js";
import { Pane } from "./tree.js";

const MILLISECONDS_A_STEP = 350;
const panes = { left: new Pane("left"), right: new Pane("right") };
let step = Infinity; // at first, each whole tree
let runner = null;

byId("panes").append(panes.left.element, panes.right.element);
byId("step").oninput = ({ target }) => stepTo(target.valueAsNumber);
byId("run").onclick = () => (runner ? pause() : run());

export function leaveSolvers() {
  pause();
  for (const pane of Object.values(panes)) pane.stop();
}

export function showSolvers(place, view, go) {
  const hasChoice = view.solvers.length > 1;
  byId("one-solver").hidden = hasChoice;
  panes.right.element.hidden = !hasChoice;
  for (const side of hasChoice ? ["left", "right"] : ["left"]) {
    const solver = place[side] || (hasChoice ? view.usual_solvers[side] : view.solvers[0][0]);
    panes[side].offer(view.solvers, solver, (chosen) => go({ [side]: chosen }));
    panes[side].load({ ...positionOf(place), solver, depth: place.depth }, showStep);
  }
  byId("depth").value = place.depth;
  byId("depth").onchange = ({ target }) =>
    target.value && target.reportValidity() && go({ depth: target.valueAsNumber });
  step = Infinity;
  showStep();
}

const lastStep = () => Math.max(panes.left.steps, panes.right.steps, 1) - 1;

function stepTo(wanted) {
  pause();
  step = wanted;
  showStep();
}

function showStep() {
  const last = lastStep();
  const now = Math.min(step, last);
  for (const pane of Object.values(panes)) pane.showStep(now);
  Object.assign(byId("step"), { max: last, value: now });
  const targets = { "first-step": 0, "step-back": now - 1, "step-on": now + 1, "last-step": last };
  for (const [id, wanted] of Object.entries(targets)) {
    const isPossible = wanted >= 0 && wanted <= last && wanted !== now;
    enable(byId(id), isPossible);
    byId(id).onclick = () => isPossible && stepTo(wanted);
  }
}

function run() {
  if (step >= lastStep()) stepTo(0);
  byId("run").textContent = "Pause";
  runner = setInterval(() => {
    if (++step >= lastStep()) pause();
    showStep();
  }, MILLISECONDS_A_STEP);
}

function pause() {
  clearInterval(runner);
  runner = null;
  byId("run").textContent = "Run";
}
