// The players' screen, which is read-only. Its map is fitted to the rooms that they can see.

import { refit } from "./fitting.js";
import { follow } from "./live.js";
import { $ } from "./net.js";
import { storeys } from "./storeys.js";
import { Viewport } from "./viewport.js";

function inSight() {
  const { x, y, width, height } = $("[data-layer=zones]").getBBox();
  const edge = viewport.grid / 2;
  return width ? { x: x - edge, y: y - edge, width: width + 2 * edge, height: height + 2 * edge } : null;
}

export const viewport = new Viewport(undefined, inSight);
$("#map").addEventListener("dblclick", () => viewport.fit());

addEventListener("keydown", (event) => {
  const by = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
  if (event.ctrlKey || event.metaKey) return;
  if (by) viewport.zoom(by);
  else if (event.key === "f") viewport.fit();
});

const watchesOnly = document.body.matches(".players");
if (watchesOnly) addEventListener("resize", refit);

let partyStorey;
follow((changed) => {
  // A viewer's choice of storey lasts until the party changes storey.
  const moved = partyStorey !== storeys.partyStorey;
  partyStorey = storeys.partyStorey;
  if (moved && storeys.chosen !== null) storeys.followParty();
  if (changed.frame || changed.zones) viewport.measure();
  $("#map").classList.toggle("dark", !$("[data-layer=zones]").firstChild);
  dispatchEvent(new CustomEvent("redrawn", { detail: changed }));
  if (changed.news) $(".happened").scrollTo(0, 0);
  if (watchesOnly) refit();
});
