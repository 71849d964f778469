// The pointer's other jobs on the map: selecting, dragging tokens, drawing and painting.

import { act } from "./actions.js";
import { valuesOf } from "./forms.js";
import { $, toast } from "./net.js";
import { distance } from "./viewport.js";

const POINTS = { wall: Infinity, support: 1 };

function sketch(points = [], closed = false) {
  const line = `<path d="M${points.join("L")}${closed ? "Z" : ""}"/>`;
  const dots = points.map((at) => `<path class="dot" d="M${at}h0"/>`);
  $("#sketch").innerHTML = points.length ? line + dots.join("") : "";
}

function snapped(viewport, at, step, offset, event) {
  const sides = [viewport.width, viewport.height];
  const near = (feet) => (event?.shiftKey ? feet : Math.round((feet - offset) / step) * step + offset);
  return at.map((feet, axis) => +Math.min(sides[axis], Math.max(0, near(feet))).toFixed(2));
}

function square(viewport, at, size, event) {
  return snapped(viewport, at, viewport.grid, Math.max(size, viewport.grid) / 2, event);
}

// The usual mode, with one thing or none open in the panel.
export class Select {
  constructor(screen, thing) {
    Object.assign(this, { screen, thing, part: thing && ["inspect", thing], button: "#select" });
  }

  tap(at, target) {
    const node = target.closest("[data-name]");
    if (node) this.screen.inspect(node);
    else this.screen.leave();
  }

  grab(from, target) {
    const token = target.closest(".token");
    if (!token) return null;
    const { name, x, y, size } = token.dataset;
    const home = token.style.translate;
    const put = (at) => (token.style.translate = `${at[0]}px ${at[1]}px`);
    const held = (at) => [+x + at[0] - from[0], +y + at[1] - from[1]];
    const cancel = () => (token.style.translate = home);
    const drop = (at, event) => {
      const to = square(this.screen.viewport, held(at), +size, event);
      put(to);
      if (!distance(to, [x, y])) return;
      act("move", { creature: name, to: to.join() }).catch((error) => {
        cancel();
        throw error;
      });
    };
    return { move: (at) => put(held(at)), drop, cancel };
  }
}

// Waits for a click on a square, and hands it to `then`.
export class Place {
  constructor(screen, name, then, size = 0) {
    Object.assign(this, { screen, then, size, capturesPointer: true, advice: `Click where ${name} stands.` });
  }

  hover(at, event) {
    this.at = square(this.screen.viewport, at, this.size, event);
    sketch([this.at]);
  }

  nudge(x, y) {
    this.hover(this.screen.viewport.stepped(this.at, x, y));
  }

  tap(at, _, event) {
    this.hover(at, event);
    this.enter();
  }

  enter() {
    if (!this.at) return;
    this.screen.leave();
    this.then(this.at);
  }

  close() {
    sketch();
  }
}

class Tool {
  constructor(screen, tool) {
    Object.assign(this, { screen, tool, part: ["tool", { tool }], button: `[data-tool=${tool}]` });
  }

  opened() {
    $("#tool").addEventListener("submit", (event) => (event.preventDefault(), this.finish?.()));
  }

  get values() {
    return $("#tool") ? valuesOf($("#tool")) : {};
  }

  close() {
    sketch();
  }
}

export class Draw extends Tool {
  points = [];
  capturesPointer = true;

  hover(at, event) {
    const { viewport } = this.screen;
    this.at = snapped(viewport, at, viewport.grid / 2, 0, event);
    sketch([...this.points, this.at]);
  }

  nudge(x, y) {
    this.hover(this.screen.viewport.stepped(this.at, x / 2, y / 2));
  }

  tap(at, _, event) {
    this.hover(at, event);
    if (event.detail !== 2 || this.points.length) this.enter(true);
  }

  enter(clicked) {
    if (!this.at) return;
    const again = this.points.length && !distance(this.at, this.points.at(-1));
    if (again) return (clicked && this.points.length < 2) || this.finish();
    this.points.push(this.at);
    const ring = this.points.length > 3 && !distance(this.at, this.points[0]);
    if (ring || this.points.length === (POINTS[this.tool] ?? 2)) this.finish();
  }

  finish() {
    const points = this.points.splice(0);
    sketch();
    if (points.length) act("draw", { ...this.values, kind: this.tool, points });
  }

  back() {
    const dropped = this.points.pop();
    sketch(this.points);
    return dropped;
  }
}

export class Paint extends Tool {
  paint(where) {
    if (this.values.material) return act("material", { ...this.values, ...where });
    toast("Choose a material first.", "plain");
    $("#tool input").focus();
  }

  tap(at, target, event) {
    const name = target.closest("[data-name]:not(.token)")?.dataset.name;
    if (name && event.detail !== 2) this.paint({ names: [name] });
  }

  grab(corner) {
    return {
      move: (to) => sketch([corner, [to[0], corner[1]], to, [corner[0], to[1]]], true),
      drop: (to) => (sketch(), this.paint({ corner, to })),
      cancel: sketch,
    };
  }
}
