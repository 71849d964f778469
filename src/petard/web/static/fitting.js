// No one can scroll a TV, so what is too long for its place is made smaller.

import { $ } from "./net.js";

const STEP = 0.05;
const SMALLEST = 0.5;
const SMALLEST_FOR_OPTIONAL = 0.75;

// Shrinks a box's contents until `essential` is in sight, and a little more if that shows `optional`.
function fit(box, essential, optional) {
  const fits = (node) => !node || node.getBoundingClientRect().bottom + box.scrollTop <= box.getBoundingClientRect().bottom - 2;
  let zoom = 1;
  box.style.removeProperty("--fit");
  if (getComputedStyle(box).getPropertyValue("--scrolled")) return;
  while ((zoom > SMALLEST && !fits(essential)) || (zoom > SMALLEST_FOR_OPTIONAL && !fits(optional))) {
    zoom = Math.round(100 * (zoom - STEP)) / 100;
    box.style.setProperty("--fit", zoom);
  }
}

let frame;

// Fits the party's cards and the latest news, once, before the next frame is painted.
export function refit() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    fit($(".players .board"), $(".heroes"), $(".strangers:has(.card)") ?? $(".places"));
    fit($(".players .happened"), $(".happened li"));
  });
}
