// Making elements. A string always becomes text, so nothing that a game writes can be markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function filled(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Replace a list's buttons, and keep the keyboard's focus among them. */
export function refill(container, children) {
  const buttons = () => [...container.querySelectorAll("button, [role=button]")];
  const focused = document.activeElement;
  const place = focused === container ? 0 : buttons().indexOf(focused);
  container.replaceChildren(...children);
  container.tabIndex = -1;
  if (place >= 0)
    (buttons()[place] ?? buttons().at(-1) ?? container).focus({ preventScroll: true });
}

/** A truly disabled button would drop the focus. */
export const enable = (button, isEnabled) => button.setAttribute("aria-disabled", !isEnabled);

let heightsKey = "";

/** Let boxes grow but not shrink until the key changes, so that what is below them stays put. */
export function keepHeights(boxes, key) {
  const before = heightsKey;
  heightsKey = JSON.stringify([key, innerWidth]);
  for (const box of boxes) {
    box.style.minHeight = heightsKey === before ? `${box.getBoundingClientRect().height}px` : "";
  }
}

/** Scroll a box, but not the page. */
export function reveal(box, element) {
  const [outer, inner] = [box, element].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

export function saveSvg(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `${name}.svg` }).click();
}

/** The server's messages begin in lower case. A method's name or a path must stay so. */
export const sentence = (text) =>
  text.replace(/^(the|there|this|bad|move|at) /, (word) => word[0].toUpperCase() + word.slice(1));
