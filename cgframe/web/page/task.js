// One question to a solver, with a box for its progress, a way to cancel, and any failure.

import { html, sentence } from "./dom.js";
import { ask } from "./server.js";

const QUIET_MILLISECONDS = 350;

export class Task {
  #box;
  #controller = new AbortController();
  #headline = html("strong", { role: "status" });
  #details = html("span");
  #button = html("button");
  #guess = html("button");

  constructor(box) {
    this.#box = box;
    box.append(html("p", {}, this.#headline, this.#details), this.#button, this.#guess);
  }

  /** Drop the question, and say nothing. */
  clear() {
    this.#controller.abort();
    this.#box.hidden = true;
  }

  /** Gives whether the answer came whole. `retry` and `playGuess` are offered if it did not. */
  async run(question, request, { onAnswer, retry, playGuess }) {
    this.clear();
    const { signal } = (this.#controller = new AbortController());
    const began = performance.now();
    let progress = {};
    const stop = (message, state) => {
      this.#controller.abort();
      this.#show(state, message, factsOf(progress), "Try again", retry);
      if (progress.guess === undefined) return;
      this.#guess.hidden = false;
      this.#guess.textContent = `Play ${progress.guess}, unproved`;
      this.#guess.onclick = () => playGuess(progress.guess);
    };
    try {
      for await (const answer of ask(question, request, signal)) {
        if (!answer.pulse) progress = answer.progress ?? {};
        if (!answer.pulse && !answer.progress) onAnswer(answer);
        const elapsed = performance.now() - began;
        if (elapsed < QUIET_MILLISECONDS) continue;
        const work = progress.subject ? `Solving ${progress.subject}…` : "Solving…";
        const headline = answer.pulse === "queued" ? "Waiting for another search…" : work;
        const facts = [`${Math.floor(elapsed / 1000)} s`, ...factsOf(progress), progress.remark];
        this.#show("busy", headline, facts, "Cancel", () => stop("Cancelled.", "stopped"));
      }
    } catch (error) {
      if (!signal.aborted) stop(sentence(error.message), "failed");
    }
    if (!signal.aborted) this.#box.hidden = true;
    return !signal.aborted;
  }

  #show(state, headline, facts, action, onclick) {
    this.#box.hidden = false;
    this.#box.dataset.state = state;
    // Rewriting the same words would have a screen reader repeat them, and could lose a click.
    if (this.#headline.textContent !== headline) this.#headline.textContent = headline;
    if (this.#button.textContent !== action) this.#button.textContent = action;
    this.#details.textContent = facts.filter(Boolean).join(" · ");
    this.#button.onclick = onclick;
    this.#guess.hidden = true;
  }
}

function factsOf({ subject, positions, bounds }) {
  if (!subject) return [];
  const proved = bounds ? `the margin of ${subject} is ${bounds}` : "no bound is proved yet";
  return [`${positions.toLocaleString("en")} positions`, proved];
}
