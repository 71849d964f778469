// The tools that draw: walls, doors, windows, dividers, supports and objects.

import { act } from "./actions.js";
import { Tool, outline } from "./build.js";
import { markFaults } from "./forms.js";
import { $, toast } from "./net.js";
import { drawnLines, inSquare, onGrid, onLines } from "./snapping.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

const POINTS = { wall: Infinity, door: 2, window: 2, divider: 2, support: 1, object: 1 };

// Each tool is made once, so that it keeps its unfinished outline while another tool is active.
const tools = new Map();

export function drawingTool(screen, tool) {
  if (!tools.has(tool)) tools.set(tool, new Draw(screen, tool));
  return tools.get(tool);
}

// Returns a tool that draws one existing structure onto the map, and then closes.
export function drawingOf(screen, name, kind) {
  const advice = { wall: "each corner, and the last one twice", support: "where it stands" }[kind] ?? "its two ends";
  return Object.assign(new Draw(screen, kind), { name, part: null, advice: `Draw ${name}: click ${advice}.` });
}

class Draw extends Tool {
  name = ""; // The structure that is being put on the map, if it exists already.
  points = [];
  undonePoints = [];
  capturesPointer = true;
  sending = Promise.resolve();
  clicks = Promise.resolve();

  get isActive() {
    return this.screen.mode === this;
  }

  // What Undo and Redo would do to the outline. While there is a point to undo or redo, they leave the table alone.
  get steps() {
    return { undo: this.points.length && "the last point", redo: this.undonePoints.length && "the last point" };
  }

  get waiting() {
    return [...tools.values()].filter((each) => !each.isActive && each.points.length);
  }

  opened() {
    super.opened();
    this.show();
  }

  updated() {
    this.lines = null;
  }

  hover(at, event) {
    const { viewport } = this.screen;
    this.gridPoint =
      this.tool === "object"
        ? inSquare(viewport, at, +this.values.size || 0, event)
        : onGrid(viewport, at, viewport.grid / 2, 0, event);
    if (POINTS[this.tool] > 1) {
      this.lines ??= drawnLines();
      // The pen snaps only to the corners of its own outline, so that a wall can double back beside itself.
      const unfinished = [...this.waiting.map((each) => each.points), ...this.points.map((point) => [point])];
      this.snapped = onLines(viewport, at, this.gridPoint, this.lines.concat(unfinished), event);
    }
    this.at = this.snapped ?? this.gridPoint;
    this.showPen();
  }

  nudge(x, y) {
    const squares = this.tool === "object" ? 1 : 1 / 2;
    // The keys step from the grid point, or the pen could never leave a wall that it had snapped to.
    this.hover(this.screen.viewport.stepped(this.gridPoint, x * squares, y * squares));
  }

  tap(at, _, event) {
    this.hover(at, event);
    const point = this.at;
    // A click that comes while a line is on its way must not be taken for part of that line.
    // Each also waits for the clicks before it, which may have sent another line.
    this.clicks = this.clicks.then(async () => {
      await this.sending;
      const underWay = this.points.length && this.points.length < POINTS[this.tool];
      if (event.detail !== 2 || underWay) this.add(point, true);
    });
  }

  enter() {
    if (this.points.length === POINTS[this.tool]) this.finish();
    else if (this.at) this.add(this.at, false);
  }

  add(point, clicked) {
    if (this.points.length === POINTS[this.tool]) this.points = [];
    const again = this.points.length && !distance(point, this.points.at(-1));
    if (again) return (clicked && this.points.length < 2) || this.finish();
    this.points.push(point);
    this.undonePoints = [];
    this.show();
    const ring = this.points.length > 3 && !distance(point, this.points[0]);
    if (ring || this.points.length === POINTS[this.tool]) this.finish();
  }

  // The outline is kept until the server accepts it, so a refusal loses nothing.
  finish() {
    if (this.busy || !this.points.length) return;
    this.busy = true;
    const drawn = act("draw", { ...(this.name ? { name: this.name } : this.values), kind: this.tool, points: [...this.points], ...storeys.here });
    this.sending = drawn
      .then(
        () => {
          [this.points, this.undonePoints] = [[], []];
          this.showRefusal();
          if (this.name) this.screen.leave(this);
        },
        (refusal) => this.showRefusal(refusal),
      )
      .finally(() => {
        this.busy = false;
        this.show();
      });
  }

  showRefusal(refusal) {
    const form = this.isActive && $("#tool");
    if (!form) return refusal && toast(refusal.message);
    $(".error", form).textContent = markFaults(form, refusal);
    if (refusal) $(".error", form).scrollIntoView({ block: "nearest" });
  }

  undo() {
    return this.move(this.points, this.undonePoints);
  }

  redo() {
    return this.move(this.undonePoints, this.points);
  }

  back() {
    return this.undo();
  }

  move(from, to) {
    if (this.busy || !from.length) return false;
    to.push(from.pop());
    this.showRefusal();
    this.show();
    return true;
  }

  close() {
    super.close();
    this.at = null;
    this.gridPoint = null;
    this.lines = null;
    // This waits until the next mode is active, so that the outline is drawn as unfinished.
    queueMicrotask(() => this.show());
  }

  showPen() {
    const next = this.at && this.points.length < POINTS[this.tool] ? [this.at] : [];
    const ring = next.length && this.snapped ? `<circle class="caught-by" cx="${this.at[0]}" cy="${this.at[1]}"/>` : "";
    $("#sketch").innerHTML = outline([...this.points, ...next]) + ring;
  }

  show() {
    $("#unfinished").innerHTML = this.waiting.map((each) => outline(each.points)).join("");
    $(`[data-tool=${this.tool}]`).classList.toggle("unfinished", this.points.length > 0);
    this.screen.showUndoRedo();
    if (!this.isActive) return;
    this.showPen();
    const finish = $("#tool .buttons");
    if (finish) finish.hidden = this.points.length < Math.min(2, POINTS[this.tool]);
  }
}
