// Keeps the words on the map from covering each other. An aim's odds come first, the likeliest
// foremost; then the labels that have news; then plain names.

import { $, $$ } from "./net.js";

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

let due = false;

function part() {
  due = false;
  // All are measured before any is changed, so that the page is laid out only once.
  const measured = (selector) => $$(selector).map((node) => ({ node, box: node.getBoundingClientRect() }));
  const [odds, news, names] = ["#overlay .pill", "[data-layer=labels] > :not(.calm)", "[data-layer=labels] > .calm"].map(measured);
  const taken = [];
  const place = ({ node, box }, rivals) => {
    const covered = box.width > 0 && rivals.some((other) => overlap(box, other));
    node.classList.toggle("covered", covered);
    if (box.width && !covered) taken.push(box);
  };
  for (const each of odds) place(each, taken);
  const onlyOdds = [...taken];
  for (const each of news) place(each, onlyOdds);
  for (const each of names) place(each, taken);
}

export function partLabels() {
  if (!due) requestAnimationFrame(part);
  due = true;
}

export function watchLabels() {
  const hasWords = (node) => node.matches?.(".pill, g:has(> .name)");
  const changes = new MutationObserver((records) => {
    if (records.some((each) => [...each.addedNodes, ...each.removedNodes].some(hasWords))) partLabels();
  });
  for (const root of [$("#overlay"), $("[data-layer=labels]")]) changes.observe(root, { childList: true });
}
