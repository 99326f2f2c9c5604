// The page's whole state is a `place`, which is kept in its address.

const DEFAULTS = {
  game: "", // a digest of the command line
  case: 1,
  from: "case", // or "opening"
  at: null,
  computer: "",
  margins: "shown",
  view: "play",
  left: "",
  right: "",
  depth: 2,
  step: null, // the last
  values: "mover", // or "max-min"
};

export function readPlace() {
  const given = new URLSearchParams(location.hash.slice(1));
  const place = { settings: given.getAll("set"), moves: given.getAll("move") };
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    const read = typeof usual === "string" ? String : Number;
    place[name] = given.has(name) ? read(given.get(name)) : usual;
  }
  if (!place.moves.length) place.moves = null; // those that the case lists
  return place;
}

/** With `isNew`, the browser's Back button returns to the place before. */
export function writePlace(place, isNew) {
  const shown = { ...place, at: place.at === place.moves.length ? null : place.at };
  const changed = Object.keys(DEFAULTS).filter((name) => shown[name] !== DEFAULTS[name]);
  const hash = new URLSearchParams([
    ...changed.map((name) => [name, shown[name]]),
    ...place.settings.map((setting) => ["set", setting]),
    ...place.moves.map((move) => ["move", move]),
  ]).toString();
  history[isNew ? "pushState" : "replaceState"](null, "", hash ? `#${hash}` : location.pathname);
}

/** The part of a place that the server needs. */
export const lineOf = ({ game, edition, case: number, from, settings, moves, at }) => ({
  game,
  edition,
  case: number,
  opening: from === "opening",
  settings,
  moves,
  at,
});

/** The position after some of its moves, whatever follows. */
export const positionOf = (place, at = place.at) =>
  lineOf({ ...place, moves: place.moves.slice(0, at), at });
