// Hides the labels on the map that would overlap others.

import { $, $$ } from "./net.js";

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// In order of priority: an aim's odds, rooms in trouble (those with a countdown first), the
// conditions under tokens (the party's first), and names.
const LABELS = [
  "#overlay .pill",
  "[data-layer=labels] > .counting",
  "[data-layer=labels] > :not(.calm, .counting)",
  ".token.party .tag",
  ".token.other .tag",
  "[data-layer=labels] > .calm",
];

let scheduled = false;

function hideOverlaps() {
  scheduled = false;
  // All are measured before any is changed, so that the page is laid out only once.
  const labels = LABELS.flatMap((selector) => $$(selector)).map((node) => ({ node, box: node.getBoundingClientRect() }));
  const shown = [];
  for (const { node, box } of labels) {
    const covered = box.width > 0 && shown.some((other) => overlap(box, other));
    node.classList.toggle("covered", covered);
    if (box.width && !covered) shown.push(box);
  }
}

export function arrangeLabels() {
  if (!scheduled) requestAnimationFrame(hideOverlaps);
  scheduled = true;
}

export function watchLabels() {
  const hasWords = (node) => node.matches?.(".pill, g:has(> .name, > .tag)");
  const changes = new MutationObserver((records) => {
    if (records.some((each) => [...each.addedNodes, ...each.removedNodes].some(hasWords))) arrangeLabels();
  });
  for (const root of [$("#overlay"), $("[data-layer=labels]"), $("[data-layer=tokens]")]) changes.observe(root, { childList: true });
}
