// The tools that draw: walls, doors, windows, dividers, supports and objects.

import { act } from "./actions.js";
import { Tool, outline } from "./build.js";
import { markFaults } from "./forms.js";
import { $, toast } from "./net.js";
import { drawnLines, inSquare, onGrid, onLines } from "./snapping.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

const POINTS = { wall: Infinity, door: 2, window: 2, divider: 2, support: 1, object: 1 };

// Each tool is made once, so that its outline waits for it while another is in hand.
const tools = new Map();

export function drawingTool(screen, tool) {
  if (!tools.has(tool)) tools.set(tool, new Draw(screen, tool));
  return tools.get(tool);
}

// Draws one structure that is waiting off the map, and is then put down.
export function drawingOf(screen, name, kind) {
  const advice = { wall: "each corner, and the last one twice", support: "where it stands" }[kind] ?? "its two ends";
  return Object.assign(new Draw(screen, kind), { name, part: null, advice: `Draw ${name}: click ${advice}.` });
}

class Draw extends Tool {
  name = ""; // Of the structure that is being put on the map, if it exists already.
  points = [];
  takenBack = [];
  capturesPointer = true;
  sending = Promise.resolve();
  clicks = Promise.resolve();

  get inHand() {
    return this.screen.mode === this;
  }

  // What Undo and Redo would do to the outline. While they have any, they leave the table alone.
  get steps() {
    return { undo: this.points.length && "the last point", redo: this.takenBack.length && "the last point" };
  }

  get waiting() {
    return [...tools.values()].filter((each) => !each.inHand && each.points.length);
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
    this.gridded =
      this.tool === "object"
        ? inSquare(viewport, at, +this.values.size || 0, event)
        : onGrid(viewport, at, viewport.grid / 2, 0, event);
    if (POINTS[this.tool] > 1) {
      this.lines ??= drawnLines();
      // Of its own outline only the corners attract the pen, so that it can turn back beside it.
      const unfinished = [...this.waiting.map((each) => each.points), ...this.points.map((point) => [point])];
      this.caught = onLines(viewport, at, this.gridded, this.lines.concat(unfinished), event);
    }
    this.at = this.caught ?? this.gridded;
    this.showPen();
  }

  nudge(x, y) {
    const squares = this.tool === "object" ? 1 : 1 / 2;
    // The keys step along the grid, or a wall that caught the pen would never let it go.
    this.hover(this.screen.viewport.stepped(this.gridded, x * squares, y * squares));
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
    this.takenBack = [];
    this.show();
    const ring = this.points.length > 3 && !distance(point, this.points[0]);
    if (ring || this.points.length === POINTS[this.tool]) this.finish();
  }

  // The outline stays until the table has taken it, so a refusal loses nothing.
  finish() {
    if (this.busy || !this.points.length) return;
    this.busy = true;
    const drawn = act("draw", { ...(this.name ? { name: this.name } : this.values), kind: this.tool, points: [...this.points], ...storeys.here });
    this.sending = drawn
      .then(
        () => {
          [this.points, this.takenBack] = [[], []];
          this.explain();
          if (this.name) this.screen.leave(this);
        },
        (refusal) => this.explain(refusal),
      )
      .finally(() => {
        this.busy = false;
        this.show();
      });
  }

  explain(refusal) {
    const form = this.inHand && $("#tool");
    if (!form) return refusal && toast(refusal.message);
    $(".error", form).textContent = markFaults(form, refusal);
    if (refusal) $(".error", form).scrollIntoView({ block: "nearest" });
  }

  undo() {
    return this.move(this.points, this.takenBack);
  }

  redo() {
    return this.move(this.takenBack, this.points);
  }

  back() {
    return this.undo();
  }

  move(from, to) {
    if (this.busy || !from.length) return false;
    to.push(from.pop());
    this.explain();
    this.show();
    return true;
  }

  close() {
    super.close();
    this.at = null;
    this.gridded = null;
    this.lines = null;
    // By then the next mode is in hand, and this outline is among those that wait.
    queueMicrotask(() => this.show());
  }

  showPen() {
    const next = this.at && this.points.length < POINTS[this.tool] ? [this.at] : [];
    const ring = next.length && this.caught ? `<circle class="caught-by" cx="${this.at[0]}" cy="${this.at[1]}"/>` : "";
    $("#sketch").innerHTML = outline([...this.points, ...next]) + ring;
  }

  show() {
    $("#unfinished").innerHTML = this.waiting.map((each) => outline(each.points)).join("");
    $(`[data-tool=${this.tool}]`).classList.toggle("unfinished", this.points.length > 0);
    this.screen.showSteps();
    if (!this.inHand) return;
    this.showPen();
    const finish = $("#tool .buttons");
    if (finish) finish.hidden = this.points.length < Math.min(2, POINTS[this.tool]);
  }
}
