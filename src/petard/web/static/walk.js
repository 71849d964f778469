// Moving one's own token: drag it, or tap a place and confirm. The server finds the way.

import { $ } from "./net.js";
import { inSquare } from "./snapping.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

// In pixels of the screen.
const SQUARE = 34;
const FINGER = 22;

function circle(name, [x, y], size) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  for (const [key, value] of Object.entries({ class: name, cx: x, cy: y, r: size * 0.56 })) node.setAttribute(key, value);
  return node;
}

export class Walk {
  constructor(viewport, send) {
    this.viewport = viewport;
    this.send = send;
    this.goal = null;
    this.dragging = false;
    const inSight = viewport.interest;
    viewport.user = () => this;
    viewport.interest = () => this.around(inSight());
    $("#walk").onclick = () => this.go();
    $("#stay").onclick = () => this.aim(null);
  }

  // Their token, if it is on the storey that is on show.
  get own() {
    const { at, size, storey, ...more } = $("#own")?.dataset ?? {};
    return at && +storey === storeys.shown ? { at: JSON.parse(at), size: +size, ...more } : null;
  }

  get walks() {
    return this.own?.walks !== undefined;
  }

  // On a small screen, the part of a large map that is around them.
  around(box) {
    const { own, viewport } = this;
    const { clientWidth: across, clientHeight: down } = viewport.root;
    if (!own || !box || across > 700) return box;
    const feet = viewport.grid / SQUARE;
    const [width, height] = [Math.min(across * feet, box.width), Math.min(down * feet, box.height)];
    const within = (middle, span, start, whole) => Math.min(start + whole - span, Math.max(start, middle - span / 2));
    return { x: within(own.at[0], width, box.x, box.width), y: within(own.at[1], height, box.y, box.height), width, height };
  }

  // Shows their storey and their surroundings, once they are somewhere new.
  follow() {
    const { at, storey } = $("#own").dataset;
    if (this.place === (this.place = `${at} ${storey}`) || !at) return;
    this.goal = null;
    storeys.show(+storey);
    if (!this.viewport.steered) this.viewport.fit();
  }

  aim(at, dragging = false) {
    this.goal = at;
    this.dragging = dragging;
    this.draw();
  }

  draw() {
    const { own, walks } = this;
    const goal = (this.goal = walks ? this.goal : null);
    const marks = own ? [circle("you", own.at, own.size)] : [];
    if (goal) marks.push(circle("goal", inSquare(this.viewport, goal, own.size), own.size));
    $("#overlay").replaceChildren(...marks);
    const asking = Boolean(goal) && !this.dragging;
    $("#walk").hidden = $("#stay").hidden = !asking;
    $("#walk").textContent = own?.aboard === undefined ? "Move here" : "Get out here";
    const held = own?.held ? `You are ${own.held}, and cannot move.` : "Your GM moves your token.";
    $("#walk-hint").textContent = asking || !own ? "" : walks ? "Tap where you want to go, or drag your token." : held;
  }

  async go() {
    const values = { to: this.goal, get_out: this.own.aboard !== undefined };
    this.aim(null);
    await this.send(values);
  }

  tap(at) {
    this.aim(this.walks && distance(at, this.own.at) > this.own.size / 2 ? at : null);
  }

  nudge(x, y) {
    if (this.walks) this.aim(this.viewport.stepped(this.goal ?? this.own.at, x, y));
    else this.viewport.pan(-80 * x, -80 * y);
  }

  grab(from) {
    const { own, viewport } = this;
    if (!this.walks || distance(from, own.at) > Math.max(own.size / 2, FINGER / viewport.scale)) return null;
    const drop = (at) => {
      this.tap(at);
      // Getting out cannot be taken back by another move, so it is confirmed.
      if (this.goal && own.aboard === undefined) this.go();
    };
    return { move: (at) => this.aim(at, true), drop, cancel: () => this.aim(null) };
  }
}
