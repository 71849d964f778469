// Shows a hit: a blast, falling rubble and a shaking room. It works only from the pieces that the
// screen already has, so it can show the players nothing secret. Nothing here takes the pointer,
// and only opacity and transforms are animated, so the map is never repainted for it.

import { $, $$ } from "./net.js";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const MOST_BLASTS = 6;
const MOST_ROOMS = 3;
const MOST_CARDS = 12;
const LASTS_MS = 1300;
// With more rooms and sections, each frame costs so much that the next click would be kept waiting.
const MOST_PIECES = 600;
const CARDS = ["party", "others", "structure-cards", "zone-cards"];

const harm = (node) => Number(node?.dataset.harm ?? 0);
const between = (least, most) => least + Math.random() * (most - least);
const tremor = (px, beats) => Array.from({ length: beats + 1 }, (_, n) => `${(-1) ** n * px * (1 - n / beats)}px ${(n % 3) - 1}px`);

// Shows a hit on each piece that got worse. `swaps` has each layer's replaced pieces, as { old, node }.
export function showHits(swaps) {
  // An undo or a newly revealed room also replaces the players' wall pieces, and neither is a hit.
  const undone = swaps.news && !swaps.news.some(({ node }) => !node.previousElementSibling);
  if (undone) return;
  const revealed = swaps.zones.some(({ old }) => !old);
  const worse = (layer, evenIfNew = false) =>
    (swaps[layer] ?? []).filter(({ old, node }) => (old || evenIfNew) && harm(node) > harm(old)).map(({ node }) => node);
  const struck = [...worse("tokens"), ...worse("sections", Boolean(swaps.news) && !revealed)].slice(0, MOST_BLASTS);
  const [rooms, cards] = [worse("zones").slice(0, MOST_ROOMS), CARDS.flatMap((layer) => worse(layer)).slice(0, MOST_CARDS)];
  // The result is painted first.
  if (struck.length || rooms.length || cards.length) requestAnimationFrame(() => setTimeout(play, 0, struck, rooms, cards));
}

let endTimer;

// All effects are removed at once, since each removal makes the browser rebuild the map's layers.
function end() {
  clearTimeout(endTimer);
  $(".effects").replaceChildren();
}

// A click or a key ends the effects early.
for (const type of ["pointerdown", "keydown"]) addEventListener(type, end);

function play(struck, rooms, cards) {
  end();
  endTimer = setTimeout(end, LASTS_MS);
  const still = reducedMotion.matches || $("[data-layer=sections]").childElementCount + $("[data-layer=zones]").childElementCount > MOST_PIECES;
  const map = $("#map").getBoundingClientRect();
  const placed = (nodes) => nodes.map((node) => [node, boxIn(map, node)]).filter(([, box]) => box.width || box.height);
  const [blasts, quakes] = [placed(struck), still ? [] : placed(rooms)];
  for (const [node, box] of blasts) (still ? ring : blast)(box, node.matches(".breached, .compromised, .razed"));
  for (const [node, box] of quakes) quake(node, box);
  // The layer of things that can be clicked stays still.
  if (quakes.length) for (const ground of $$(".world > .ground")) ground.animate({ translate: tremor(3 / scale(), 8) }, 400);
  for (const card of reducedMotion.matches ? [] : cards) $("header", card).animate({ translate: tremor(6, 7) }, 400);
}

const scale = () => 1 / Number($(".world").style.getPropertyValue("--dot"));

function boxIn(map, node) {
  const { x, y, width, height } = (node.querySelector(".face") ?? node).getBoundingClientRect();
  return { x: x - map.x, y: y - map.y, width, height };
}

// Adds an element to the map, centered on a point. It stays until the effects end.
function addEffect(className, at, size, frames, timing) {
  const [x, y] = at;
  const node = Object.assign(document.createElement("i"), { className });
  node.style.cssText = `left: ${x - size / 2}px; top: ${y - size / 2}px; width: ${size}px; height: ${size}px`;
  $(".effects").append(node);
  if (frames) node.animate(frames, { easing: "ease-out", fill: "both", ...timing });
}

function ring({ x, y, width, height }) {
  addEffect("ring", [x + width / 2, y + height / 2], Math.min(180, Math.max(34, 1.4 * Math.max(width, height))));
}

function blast({ x, y, width, height }, breaks) {
  const at = [x + width / 2, y + height / 2];
  const size = Math.min(260, Math.max(48, Math.max(width, height) * (breaks ? 2.2 : 1.9)));
  addEffect("blast", at, size, { scale: [0.3, 1, 1.1], opacity: [1, 0.9, 0] }, { duration: 500 });
  for (let stones = breaks ? 5 : 0; stones--; ) {
    const translate = ["0 0", `${between(-0.7, 0.7) * size}px ${between(-0.7, 0.7) * size}px`];
    addEffect("stone", at, between(0.04, 0.09) * size, { translate, rotate: ["0deg", `${between(-400, 400)}deg`], opacity: [1, 1, 1, 0] }, { duration: between(450, 650) });
  }
}

// Seen from above, falling rubble shrinks towards the floor.
function quake(room, { x, y, width, height }) {
  const own = room.getBBox();
  const size = Math.min(22, Math.max(7, Math.sqrt(width * height) / 14));
  for (let tries = room.matches(".fallen") ? 18 : 8; tries--; ) {
    const [across, down] = [Math.random(), Math.random()];
    if (!room.isPointInFill(new DOMPoint(own.x + across * own.width, own.y + down * own.height))) continue;
    const [at, delay] = [[x + across * width, y + down * height], between(0, 200)];
    addEffect("stone", at, size * between(0.5, 1), { scale: [2.6, 1, 1, 1], opacity: [0, 1, 1, 0], translate: [`0 ${-3 * size}px`, "0 0", "0 0", "0 0"] }, { duration: 500, delay });
    if (tries % 3 === 0) addEffect("dust", at, size * 6, { scale: [0.3, 1, 1.3], opacity: [0, 0.8, 0] }, { duration: 500, delay });
  }
}
