// Snaps a click on the map to the grid, or to a line that is already drawn.

import { $$ } from "./net.js";
import { distance } from "./viewport.js";

const SNAP_PX = { mouse: 12, touch: 22 };

const rounded = (at) => at.map((feet) => +feet.toFixed(3));

// Returns the nearest of some places that repeat across the grid, or `at` itself if Shift is held.
function nearestRepeat(viewport, at, places, repeat, event) {
  const [sides, { offset }] = [[viewport.width, viewport.height], viewport.lattice];
  const along = (start, axis) => start + Math.round((at[axis] - start) / repeat[axis]) * repeat[axis];
  const near = places.map((place) => place.map((feet, axis) => along(feet + offset[axis], axis)));
  const [best] = event?.shiftKey ? [at] : near.sort((one, other) => distance(one, at) - distance(other, at));
  return rounded(best.map((feet, axis) => Math.min(sides[axis], Math.max(0, feet))));
}

export function onGrid(viewport, at, step, offset, event) {
  return nearestRepeat(viewport, at, [[offset, offset]], [step, step], event);
}

// Returns where something of that size stands, so that it fills whole squares or is centered on a hex.
export function inSquare(viewport, at, size, event) {
  const { type, centers, repeat } = viewport.lattice;
  if (type !== "squares") return nearestRepeat(viewport, at, centers, repeat, event);
  return onGrid(viewport, at, viewport.grid, Math.max(size, viewport.grid) / 2, event);
}

// Returns the lines of the walls, doors, windows, supports and dividers on the map.
export function drawnLines() {
  const paths = $$("[data-layer=sections] .hit:not(.object > *), [data-layer=dividers] path");
  const lines = paths.flatMap((path) => path.getAttribute("d").split("M").slice(1));
  return lines.map((line) => line.split("L").map((point) => point.split(" ").map(parseFloat)));
}

// Returns the place on a line that a click snaps to, if any line is near. A line's end or corner
// is preferred, and so is a place where the line meets `gridPoint`, the nearest point of the grid.
export function onLines(viewport, at, gridPoint, lines, event) {
  if (event?.shiftKey) return undefined;
  // When zoomed out, a few pixels span a room, so the distance is capped to keep the grid usable.
  const reach = Math.min((SNAP_PX[event?.pointerType] ?? SNAP_PX.mouse) / viewport.scale, viewport.grid * 0.6);
  const [corners, crossings, spots] = [[], [], []];
  for (const line of lines) {
    for (let n = 0; n < line.length; n++) {
      const [from, to] = [line[n], line[n + 1] ?? line[n]];
      if (isBeyond(at, from, to, reach, 0) || isBeyond(at, from, to, reach, 1)) continue;
      const spot = nearestOn(from, to, at);
      if (distance(spot, at) > reach) continue;
      spots.push(spot);
      if (distance(from, at) <= reach) corners.push(from);
      if (distance(nearestOn(from, to, gridPoint), gridPoint) < viewport.grid / 500) crossings.push(gridPoint);
    }
  }
  // A grid point that nearly meets a corner would leave a sliver of wall between them.
  const apart = crossings.filter((each) => corners.every((corner) => distance(corner, each) > viewport.grid / 5));
  const choices = corners.length || apart.length ? [...corners, ...apart] : spots;
  const [best] = choices.sort((one, other) => distance(one, at) - distance(other, at));
  return best && rounded(best);
}

function isBeyond(at, from, to, reach, axis) {
  return at[axis] < Math.min(from[axis], to[axis]) - reach || at[axis] > Math.max(from[axis], to[axis]) + reach;
}

function nearestOn([x0, y0], [x1, y1], [x, y]) {
  const [across, down] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * across + (y - y0) * down) / (across ** 2 + down ** 2) || 0;
  const share = Math.min(1, Math.max(0, along));
  return [x0 + across * share, y0 + down * share];
}
