// The game's own picture, with a button on each move's spot; or its text, if it has no picture.

import { byId, html, refill, svg } from "./dom.js";

const RADIUS = 0.165; // of a badge, in the picture's units
const MOST_ZOOM = 1.9;
let badges = new Map();
let shapesBefore = new Set();

/** With `isNextMove`, whatever differs from the last picture glows for a moment. */
export function showBoard(view, play, isNextMove) {
  badges = new Map();
  if (view.text !== null) {
    const isOneLine = !view.text.includes("\n");
    return refill(byId("board"), [html("pre", { class: isOneLine && "wraps" }, view.text)]);
  }
  // `Picture` has escaped every text in this.
  const picture = new DOMParser().parseFromString(view.svg, "image/svg+xml").documentElement;
  const shapes = new Map([...picture.children].slice(1).map((shape) => [shape, shape.outerHTML]));
  for (const [shape, markup] of shapes) {
    if (isNextMove && !shapesBefore.has(markup)) shape.classList.add("changed");
  }
  shapesBefore = new Set(shapes.values());
  const placed = view.moves.filter((move) => move.spot);
  for (const move of placed) badges.set(move.name, new Badge(move, view.scale, play));
  picture.append(...[...badges.values()].map((badge) => badge.element));
  makeRoom(picture, view);
  refill(byId("board"), [picture]);
}

export const markOnBoard = (name, finding) => badges.get(name)?.mark(finding);

export const pointAt = (name, isOn) => badges.get(name)?.element.classList.toggle("pointed", isOn);

/** Spots may lie outside the drawing. Opposite sides grow alike, so that the board stays still. */
function makeRoom(picture, { spots, scale }) {
  const [left, top, width, height] = picture.getAttribute("viewBox").split(" ").map(Number);
  const centre = [left + width / 2, top + height / 2];
  const [across, down] = [width, height].map((size, axis) =>
    Math.max(
      size / 2,
      ...spots.map((spot) => Math.abs(spot[axis] * scale - centre[axis]) + 1.5 * RADIUS * scale),
    ),
  );
  picture.setAttribute(
    "viewBox",
    [centre[0] - across, centre[1] - down, 2 * across, 2 * down].join(" "),
  );
  picture.setAttribute("width", 2 * across * MOST_ZOOM);
  picture.removeAttribute("height");
}

class Badge {
  constructor({ name, spot, area }, scale, play) {
    const [x, y] = spot.map((each) => each * scale);
    const radius = RADIUS * scale;
    Object.assign(this, { name, x, radius });
    this.pill = svg("rect", {
      x: x - radius,
      y: y - radius,
      width: 2 * radius,
      height: 2 * radius,
      rx: radius,
    });
    this.label = svg("text", { x, y: y + 0.33 * radius, "font-size": 0.95 * radius });
    this.star = svg("text", { class: "star", y: y - 0.5 * radius, "font-size": radius });
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      play(name);
    };
    this.element = svg(
      "g",
      {
        class: "spot",
        role: "button",
        tabindex: 0,
        "aria-label": name,
        onclick: () => play(name),
        onkeydown,
      },
      svg("title", {}, name),
      area
        ? svg("polygon", {
            class: "area",
            points: area
              .flat()
              .map((each) => each * scale)
              .join(" "),
          })
        : svg("circle", { class: "area", cx: x, cy: y, r: 1.4 * radius }),
      this.pill,
      this.label,
      this.star,
    );
  }

  mark({ margin, is_best: isBest }) {
    const reach = this.radius * (1 + 0.28 * Math.max(margin.length - 2, 0));
    this.pill.setAttribute("x", this.x - reach);
    this.pill.setAttribute("width", 2 * reach);
    this.label.textContent = margin;
    this.star.setAttribute("x", this.x + 0.9 * reach);
    this.star.textContent = isBest ? "★" : "";
    this.element.classList.add(isBest ? "best" : "valued");
    this.element.setAttribute(
      "aria-label",
      `${this.name}, margin ${margin}${isBest ? ", best" : ""}`,
    );
  }
}
