// No one can scroll a TV, so what is too long for its place is made smaller.

import { $ } from "./net.js";

const STEP = 0.05;
const SMALLEST = 0.5;
const SMALLEST_FOR_THE_REST = 0.75;

// Shrinks a box's contents until `vital` is in sight, and a little to bring in `rest` as well.
function fit(box, vital, rest) {
  const fits = (node) => !node || node.getBoundingClientRect().bottom + box.scrollTop <= box.getBoundingClientRect().bottom - 2;
  let zoom = 1;
  box.style.removeProperty("--fit");
  if (getComputedStyle(box).getPropertyValue("--scrolled")) return;
  while ((zoom > SMALLEST && !fits(vital)) || (zoom > SMALLEST_FOR_THE_REST && !fits(rest))) {
    zoom = Math.round(100 * (zoom - STEP)) / 100;
    box.style.setProperty("--fit", zoom);
  }
}

let due;

// Fits the party's cards and the latest news, once, before the next frame is painted.
export function refit() {
  cancelAnimationFrame(due);
  due = requestAnimationFrame(() => {
    fit($(".players .board"), $(".heroes"), $(".strangers:has(.card)") ?? $(".places"));
    fit($(".players .happened"), $(".happened li"));
  });
}
