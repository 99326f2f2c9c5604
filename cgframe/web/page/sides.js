// The list "You play". Keys choose each side that they pass over, so play waits for Enter or Tab.

import { byId } from "./dom.js";

const select = byId("computer");
let isBrowsing = false; // whether a key is making the changes
let isUnconfirmed = false;

select.onpointerdown = () => (isBrowsing = false);
select.onblur = () => (isBrowsing = isUnconfirmed = false);

export function showSides(place, go) {
  const choose = (isPaused) => {
    isUnconfirmed = isPaused;
    go({ computer: select.value }, { isPaused, isResumed: !isPaused });
  };
  select.value = place.computer;
  select.onchange = () => choose(isBrowsing);
  select.onkeydown = (event) => {
    isBrowsing = event.key !== "Enter" && event.key !== "Tab";
    if (isBrowsing || !isUnconfirmed) return;
    if (event.key === "Enter") event.preventDefault(); // it would open the list
    choose(false);
  };
}
