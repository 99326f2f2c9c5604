// A double click, a double tap or a held key acts once, since the first act changes what is there.

const [DOUBLE_MILLISECONDS, DOUBLE_PIXELS] = [350, 24];
const GUARDED = "#play, .task, #waiting";
let last = null; // the last click that counted

/** Not every browser counts taps in `detail`. A click that a key made has none. */
const isSecond = ({ detail, clientX, clientY }) =>
  detail > 1 ||
  (detail === 1 &&
    last !== null &&
    performance.now() - last.time < DOUBLE_MILLISECONDS &&
    Math.hypot(clientX - last.clientX, clientY - last.clientY) < DOUBLE_PIXELS);

function onClick(event) {
  const { target, clientX, clientY } = event;
  const mayRepeat = target.closest(".steps, label") || !target.closest(GUARDED);
  if (!mayRepeat && isSecond(event)) drop(event);
  else last = { clientX, clientY, time: performance.now() };
}

function onKey(event) {
  const isPress = event.key === "Enter" || event.key === " ";
  const button = event.target.closest("button:not(.steps *), [role=button]");
  if (event.repeat && isPress && button?.closest(GUARDED)) drop(event);
}

function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

export function guardClicks() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
