// The modes for selecting and dragging, stacking zones, placing things and painting materials.

import { act } from "./actions.js";
import { valuesOf } from "./forms.js";
import { $, $$, toast } from "./net.js";
import { inSquare } from "./snapping.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

// Returns a line and its points as SVG. A dark edge keeps them visible on a light picture.
export function outline(points, closed = false) {
  if (!points.length) return "";
  const line = `d="M${points.join("L")}${closed ? "Z" : ""}"`;
  const dots = `d="${points.map((at) => `M${at}h0`).join("")}"`;
  return `<path class="casing" ${line}/><path class="casing dot" ${dots}/><path ${line}/><path class="dot" ${dots}/>`;
}

function sketch(points = [], closed = false) {
  $("#sketch").innerHTML = outline(points, closed);
}

// Shows a token or an object some feet from where it is. An object is drawn in the map's own feet.
function shift(node, across, down) {
  const { x, y } = node.dataset;
  if (node.matches(".token")) node.style.translate = `${+x + across}px ${+y + down}px`;
  else node.setAttribute("transform", `translate(${across} ${down})`);
}

// The default mode, with one thing or none open in the panel.
export class Select {
  constructor(screen, thing) {
    this.screen = screen;
    this.thing = thing;
    this.part = thing && ["inspect", thing];
    this.button = "#select";
  }

  // The map follows the selected thing when it changes storey.
  opened() {
    const storey = $("#panel [data-on-storey]")?.dataset.onStorey;
    if (storey && this.storey && storey !== this.storey) storeys.show(+storey);
    this.storey = storey;
  }

  tap(at, target) {
    const node = target.closest("[data-name]");
    if (node) this.screen.inspect(node);
    else this.screen.leave();
  }

  grab(from, target) {
    const thing = target.closest("[data-x]");
    if (!thing) return null;
    const { name, x, y, size } = thing.dataset;
    const moving = [thing, ...$$(`[data-rides="${CSS.escape(name)}"]`)];
    const put = (at) => moving.forEach((each) => shift(each, at[0] - x, at[1] - y));
    const held = (at) => [+x + at[0] - from[0], +y + at[1] - from[1]];
    const cancel = () => put([x, y]);
    const drop = (at, event) => {
      const to = inSquare(this.screen.viewport, held(at), +size, event);
      put(to);
      if (!distance(to, [x, y])) return;
      act("move", { creature: name, to: to.join(), ...storeys.here }).catch((error) => {
        cancel();
        throw error;
      });
    };
    return { move: (at) => put(held(at)), drop, cancel };
  }
}

// Waits for a click on a zone, on the map or its card, and makes the named zone rest on it, or stop resting on it.
export class Stack {
  constructor(screen, name, below) {
    const thing = { kind: "zone", name };
    const advice = "Click the zone that it rests on. Clicking a zone that it already rests on lifts it off.";
    this.screen = screen;
    this.thing = thing;
    this.below = below;
    this.advice = advice;
    this.part = ["inspect", thing];
  }

  tap(at, target) {
    const name = target.closest("[data-kind=zone]")?.dataset.name;
    if (name) this.pick(name);
  }

  async pick(name) {
    const above = this.below.includes(name) ? this.below.filter((each) => each !== name) : [...this.below, name];
    await act("set", { names: [this.thing.name], values: { above } });
    this.screen.enter(new Select(this.screen, this.thing));
  }
}

// Waits for a click on a square, and hands it to `then`.
export class Place {
  constructor(screen, advice, then, size = 0) {
    this.screen = screen;
    this.advice = advice;
    this.then = then;
    this.size = size;
    this.capturesPointer = true;
  }

  hover(at, event) {
    this.at = inSquare(this.screen.viewport, at, this.size, event);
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

// Each tool's last form values, which are restored when the tool is next chosen.
const forms = new Map();

export class Tool {
  constructor(screen, tool) {
    this.screen = screen;
    this.tool = tool;
    this.part = ["tool", { tool }];
    this.button = `[data-tool=${tool}]`;
  }

  opened() {
    const form = $("#tool");
    for (const [name, value] of Object.entries(this.values)) {
      form.elements[name][form.elements[name].type === "checkbox" ? "checked" : "value"] = value;
    }
    form.addEventListener("input", () => forms.set(this.tool, valuesOf(form)));
    form.addEventListener("submit", (event) => (event.preventDefault(), this.finish()));
  }

  finish() {}

  get values() {
    return forms.get(this.tool) ?? {};
  }

  close() {
    sketch();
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
      drop: (to) => (sketch(), this.paint({ corner, to, ...storeys.here })),
      cancel: sketch,
    };
  }
}
