// Places newly added things on the map. They exist already, so cancelling loses nothing.

import { act } from "./actions.js";
import { Place } from "./build.js";
import { drawingOf } from "./draw.js";
import { storeys } from "./storeys.js";

// Returns the mode that places one thing or group, and afterwards calls `then`.
export function place(screen, { name, label = name, kind = "", size = 0, unplaced = false }, then) {
  if (kind === "zone") {
    const claim = (at) => act("set", { names: [name], values: { at, ...storeys.here } });
    return new Place(screen, `Click in the room that is ${name}.`, claim);
  }
  if (kind && kind !== "object") return drawingOf(screen, name, kind);
  // The next mode starts at once, so that a quick second click is not lost.
  const move = (at) => {
    const moved = act("move", { creature: name, to: at.join(), unplaced, ...storeys.here });
    then?.();
    return moved;
  };
  const advice = `Click where ${name === "party" ? "the party stands" : `to put ${label}`}${storeys.several ? ", on any storey" : ""}.`;
  return new Place(screen, unplaced ? `${advice} Esc leaves them off the map.` : advice, move, size);
}

// Asks for a click for each of some creatures or groups, and afterwards calls `then`.
export function placeEach(screen, things, then) {
  const [first, ...rest] = things;
  if (!first || !screen.onMap) return then?.();
  screen.enter(place(screen, { ...first, unplaced: true }, () => placeEach(screen, rest, then)));
}

// Asks where to put what a form has just made, unless the form gave a place.
export function placeNew(screen, form, entry) {
  const { kind, name, values = {} } = form;
  const placed = values.at || values.roof || (kind === "creature" && (values.zone || values.aboard));
  if (placed || !screen.onMap) return;
  const { names } = entry.events.findLast((each) => each.event === "added");
  const size = +values.size || 0;
  if (kind === "creature") return placeEach(screen, [{ name: names[1] ? name : names[0], size }]);
  screen.enter(place(screen, { name: names[0], kind: kind === "zone" ? kind : (values.kind ?? "wall"), size }));
}
