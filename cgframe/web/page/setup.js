// The forms that choose a case of the file, and change the game's options.

import { byId, html } from "./dom.js";

const FRESH = { moves: null, at: null };
let shown = "";

export function showSetup(place, view, go) {
  const key = JSON.stringify([place.case, place.settings]);
  if (key === shown) return; // a move must not wipe what is being typed
  shown = key;
  byId("setup").hidden = view.cases < 2 && !view.options.length;
  showCases(place, view, go);
  showOptions(place, view, go);
}

function showCases(place, view, go) {
  byId("case-count").textContent = view.cases.toLocaleString("en");
  Object.assign(byId("case"), { max: view.cases, value: place.case });
  byId("cases").hidden = view.cases < 2;
  byId("cases").onsubmit = (event) => {
    event.preventDefault();
    go({ ...FRESH, case: byId("case").valueAsNumber, settings: [] }, { isNew: true });
  };
}

function showOptions(place, { options }, go) {
  const form = byId("options");
  const inputs = options.map(field);
  const hadFocus = form.contains(document.activeElement);
  const button = html("button", {}, "New game");
  form.hidden = !options.length;
  form.replaceChildren(
    ...options.map(({ name }, at) => html("label", {}, name, inputs[at])),
    button,
  );
  if (hadFocus) button.focus({ preventScroll: true });
  form.onsubmit = (event) => {
    event.preventDefault();
    const settings = options.flatMap(({ name, text }, at) =>
      inputs[at].value === text
        ? place.settings.filter((setting) => setting.startsWith(`${name}=`))
        : [`${name}=${inputs[at].value}`],
    );
    go({ ...FRESH, at: 0, settings }, { isNew: true });
  };
}

function field({ text, choices, is_fixed: isFixed }) {
  if (choices.includes(text)) {
    return html(
      "select",
      {},
      ...choices.map((value) => html("option", { value, selected: value === text }, value)),
    );
  }
  const size = Math.min(Math.max(text.length, 3), 32);
  return html("input", {
    value: text,
    size,
    readonly: isFixed,
    title: isFixed && "Only --set changes this.",
  });
}
