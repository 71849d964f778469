// Moving one's own token: drag it, or tap a place and confirm. The server finds the way.

import { $ } from "./net.js";
import { inSquare } from "./snapping.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

const SQUARE_PX = 34;
const FINGER_PX = 22;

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
    const inSight = viewport.boxToFit;
    viewport.pointerHandler = () => this;
    viewport.boxToFit = () => this.around(inSight());
    $("#walk").onclick = () => this.go();
    $("#stay").onclick = () => this.aim(null);
  }

  // The player's token, or null if it is not on the storey that is shown.
  get own() {
    const { at, size, storey, ...more } = $("#own")?.dataset ?? {};
    return at && +storey === storeys.shown ? { at: JSON.parse(at), size: +size, ...more } : null;
  }

  get canWalk() {
    return this.own?.walks !== undefined;
  }

  // Returns the box to fit. On a small screen, that is only the part of `box` around the player's token.
  around(box) {
    const { own, viewport } = this;
    const { clientWidth: across, clientHeight: down } = viewport.root;
    if (!own || !box || across > 700) return box;
    const feet = viewport.grid / SQUARE_PX;
    const [width, height] = [Math.min(across * feet, box.width), Math.min(down * feet, box.height)];
    const within = (middle, span, start, whole) => Math.min(start + whole - span, Math.max(start, middle - span / 2));
    return { x: within(own.at[0], width, box.x, box.width), y: within(own.at[1], height, box.y, box.height), width, height };
  }

  // Shows the player's storey and surroundings after their token has moved.
  follow() {
    const { at, storey } = $("#own").dataset;
    const moved = this.place !== `${at} ${storey}`;
    this.place = `${at} ${storey}`;
    if (!moved || !at) return;
    this.goal = null;
    storeys.show(+storey);
    if (!this.viewport.movedByUser) this.viewport.fit();
  }

  aim(at, dragging = false) {
    this.goal = at;
    this.dragging = dragging;
    this.draw();
  }

  draw() {
    const { own, canWalk } = this;
    const goal = (this.goal = canWalk ? this.goal : null);
    const marks = own ? [circle("you", own.at, own.size)] : [];
    if (goal) marks.push(circle("goal", inSquare(this.viewport, goal, own.size), own.size));
    $("#overlay").replaceChildren(...marks);
    const asking = Boolean(goal) && !this.dragging;
    $("#walk").hidden = $("#stay").hidden = !asking;
    $("#walk").textContent = own?.aboard === undefined ? "Move here" : "Get out here";
    const held = own?.held ? `You are ${own.held}, and cannot move.` : "Your GM moves your token.";
    $("#walk-hint").textContent = asking || !own ? "" : canWalk ? "Tap where you want to go, or drag your token." : held;
  }

  async go() {
    const values = { to: this.goal, get_out: this.own.aboard !== undefined };
    this.aim(null);
    await this.send(values);
  }

  tap(at) {
    this.aim(this.canWalk && distance(at, this.own.at) > this.own.size / 2 ? at : null);
  }

  nudge(x, y) {
    if (this.canWalk) this.aim(this.viewport.stepped(this.goal ?? this.own.at, x, y));
    else this.viewport.pan(-80 * x, -80 * y);
  }

  grab(from) {
    const { own, viewport } = this;
    if (!this.canWalk || distance(from, own.at) > Math.max(own.size / 2, FINGER_PX / viewport.scale)) return null;
    const drop = (at) => {
      this.tap(at);
      // Getting out cannot be taken back by another move, so it is confirmed.
      if (this.goal && own.aboard === undefined) this.go();
    };
    return { move: (at) => this.aim(at, true), drop, cancel: () => this.aim(null) };
  }
}
