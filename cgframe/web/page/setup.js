// The forms that choose a case of the file, and change the game's options.

import { byId, html } from "./dom.js";

let shown = "";

export function showSetup(place, view, go) {
  const key = JSON.stringify([place.edition, place.case, place.from, place.settings]);
  if (key === shown) return; // a move must not wipe what is being typed
  shown = key;
  showCases(place, view, go);
  showOptions(place, view, go);
}

function showCases(place, view, go) {
  const isOnCase = place.from !== "opening" && !place.settings.length;
  byId("case-count").textContent = view.cases.toLocaleString("en");
  byId("case-note").textContent = isOnCase
    ? `This is case ${place.case}. The button below starts from the opening.`
    : "This game began at the opening, and not at the case.";
  Object.assign(byId("case"), { max: view.cases, value: place.case });
  byId("cases").hidden = !view.cases;
  byId("cases").onsubmit = (event) => {
    event.preventDefault();
    const number = byId("case").valueAsNumber;
    go({ case: number, from: "case", settings: [], moves: null, at: null }, { isNew: true });
  };
}

function showOptions(place, { options, cases }, go) {
  const form = byId("options");
  const inputs = options.map(field);
  const hadFocus = form.contains(document.activeElement);
  const button = html("button", {}, "New game");
  byId("options-note").textContent = options
    .filter((option) => option.overridden_by)
    .map(({ name, overridden_by: other }) => `While ${other} is filled, the opening ignores ${name}.`)
    .join(" ");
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
    go({ from: cases ? "opening" : "case", settings, moves: [], at: 0 }, { isNew: true });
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
