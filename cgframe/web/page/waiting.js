// Fetch a position's view. If the rules are slow to draw it, say where they are, and offer to stop.

import { byId } from "./dom.js";
import { ask } from "./server.js";

const QUIET_MILLISECONDS = 1000;

export async function fetchView(request, signal) {
  const [box, began, stopping] = [byId("waiting"), performance.now(), new AbortController()];
  let where = "";
  box.querySelector("button").onclick = () =>
    stopping.abort(new Error(`The rules were stopped${where}.`));
  try {
    for await (const answer of ask("view", request, AbortSignal.any([signal, stopping.signal]))) {
      if (!answer.pulse && !answer.progress) return answer;
      if (answer.progress) where = ` at ${answer.progress.place}`;
      if (performance.now() - began < QUIET_MILLISECONDS) continue;
      const [words, text] = [box.querySelector("span"), `Waiting for the game's rules${where}…`];
      if (words.textContent !== text) words.textContent = text;
      box.hidden = false;
    }
    throw new Error("The server gave no position.");
  } finally {
    box.hidden = true;
  }
}
