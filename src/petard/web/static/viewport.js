// Pan and zoom by mouse, trackpad, touch and keys. Inside the map, one pixel is one foot.

import { arrangeLabels, watchLabels } from "./labels.js";
import { $, $$ } from "./net.js";

const CLICK_SLOP_PX = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewport {
  // `pointerHandler()` returns an object that may have hover(at), tap(at, target, event),
  // grab(at, target) and nudge(x, y). `boxToFit()` returns the part of the map to fit, or null for all.
  /** @param {() => any} pointerHandler */
  constructor(pointerHandler = () => ({}), boxToFit = () => null) {
    this.pointerHandler = pointerHandler;
    this.boxToFit = boxToFit;
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    this.movedByUser = false;
    this.root = $("#map");
    this.world = $(".world");
    this.pointers = new Map();
    const on = (type, handler) => this.root.addEventListener(type, handler.bind(this));
    on("pointerdown", this.press);
    on("pointermove", this.move);
    on("pointerup", this.release);
    on("pointercancel", this.release);
    on("click", this.click);
    on("wheel", this.wheel);
    on("keydown", this.key);
    watchLabels();
    new ResizeObserver(() => this.movedByUser || this.fit()).observe(this.root);
  }

  measure() {
    const frame = $("#frame")?.dataset;
    if (!frame) return;
    this.width = +frame.width;
    this.height = +frame.height;
    this.grid = +frame.grid;
    this.lattice = JSON.parse(frame.lattice);
    this.world.style.width = `${this.width}px`;
    this.world.style.height = `${this.height}px`;
    this.world.style.setProperty("--square", `${this.grid}px`);
    if (!this.movedByUser) this.fit();
  }

  fit() {
    const { clientWidth: across, clientHeight: down } = this.root;
    if (!this.width || !across) return;
    const box = this.boxToFit() ?? { x: 0, y: 0, width: this.width, height: this.height };
    const margin = across > 700 ? +this.root.dataset.margin || 20 : 6;
    const fits = Math.min((across - 2 * margin) / box.width, (down - 24) / box.height);
    this.scale = Math.min(fits, 120 / this.grid);
    this.movedByUser = false;
    this.center([box.x + box.width / 2, box.y + box.height / 2]);
    this.finishZoom();
  }

  /** @param {number[]} point */
  center([x, y]) {
    this.x = this.root.clientWidth / 2 - x * this.scale;
    this.y = this.root.clientHeight / 2 - y * this.scale;
    this.show();
  }

  // Pans to an element, if it is out of view.
  panTo(node) {
    const [it, view] = [node.getBoundingClientRect(), this.root.getBoundingClientRect()];
    const seen = it.right > view.left && it.left < view.right && it.bottom > view.top && it.top < view.bottom;
    if (!seen && view.width) this.center(this.feet([it.x + it.width / 2, it.y + it.height / 2]));
  }

  // Shows a box with some of its surroundings, or the whole map if the box is most of it.
  zoomTo(box) {
    const { clientWidth: across, clientHeight: down } = this.root;
    const fits = Math.min(across / box.width, down / box.height) / 1.6;
    const whole = Math.min(across / this.width, down / this.height) * 0.9;
    this.scale = Math.max(whole, Math.min(fits, 36 / this.grid));
    this.movedByUser = true;
    this.center(fits < whole ? [this.width / 2, this.height / 2] : [box.x + box.width / 2, box.y + box.height / 2]);
    this.finishZoom();
  }

  get middle() {
    const view = this.root.getBoundingClientRect();
    return [view.x + view.width / 2, view.y + view.height / 2];
  }

  // Returns the place on the map that is at a point of the window.
  /** @param {number[]} point */
  feet([x, y]) {
    const view = this.root.getBoundingClientRect();
    return [x - view.x - this.x, y - view.y - this.y].map((n) => Math.round((10 * n) / this.scale) / 10);
  }

  // Returns the place that is x and y squares from `from`, or from the middle of the view.
  stepped(from, x, y) {
    const [left, top] = from ?? this.feet(this.middle);
    return [left + x * this.grid, top + y * this.grid];
  }

  pan(x, y) {
    const [across, down] = [this.root.clientWidth, this.root.clientHeight];
    // Some of the map always stays in view.
    this.x = Math.min(across - 60, Math.max(60 - this.width * this.scale, this.x + x));
    this.y = Math.min(down - 60, Math.max(60 - this.height * this.scale, this.y + y));
    this.movedByUser = true;
    this.show();
  }

  zoom(by, [x, y] = this.middle) {
    if (!this.width) return;
    const view = this.root.getBoundingClientRect();
    const least = 150 / Math.max(this.width, this.height);
    by = Math.min(320 / this.grid, Math.max(least, this.scale * by)) / this.scale;
    this.scale *= by;
    this.pan((x - view.x - this.x) * (1 - by), (y - view.y - this.y) * (1 - by));
    // Until the gesture stops, the browser scales what it has drawn rather than drawing again.
    this.world.classList.add("zooming");
    clearTimeout(this.zoomTimer);
    this.zoomTimer = setTimeout(() => this.finishZoom(), 140);
  }

  show() {
    this.world.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  finishZoom() {
    this.world.classList.remove("zooming");
    this.world.style.setProperty("--dot", 1 / this.scale);
    // These patterns keep their size on the screen.
    for (const each of $$("[data-steady]")) each.setAttribute("patternTransform", `scale(${1 / this.scale})`);
    this.root.classList.toggle("far", this.scale * this.grid < 16);
    this.root.classList.toggle("near", this.scale * this.grid > 45);
    arrangeLabels();
    this.pointerHandler().zoomed?.();
  }

  press(event) {
    if (event.button > 1) return;
    this.root.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, screenPoint(event));
    this.drag?.cancel();
    const alone = this.pointers.size === 1 && !event.button;
    this.start = screenPoint(event);
    this.target = event.target;
    this.moved = !alone;
    this.touch = event.pointerType === "touch";
    // On a page that scrolls, one finger scrolls it, and it takes two to move the map.
    this.scrollsPage = this.touch && getComputedStyle(this.root).touchAction !== "none";
    this.drag = alone ? this.pointerHandler().grab?.(this.feet(this.start), event.target) : null;
  }

  move(event) {
    const [now, was] = [screenPoint(event), this.pointers.get(event.pointerId)];
    if (!was) return this.pointerHandler().hover?.(this.feet(now), event);
    this.moved ||= distance(now, this.start) > CLICK_SLOP_PX;
    if (!this.moved) return;
    this.pointers.set(event.pointerId, now);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (this.drag) return this.drag.move(this.feet(now), event);
    if (this.scrollsPage && !other) return;
    const share = other ? 0.5 : 1;
    this.pan((now[0] - was[0]) * share, (now[1] - was[1]) * share);
    if (other) {
      const between = [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2];
      this.zoom(distance(now, other) / (distance(was, other) || 1), between);
    }
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.moved && event.type === "pointerup") this.drag?.drop(this.feet(screenPoint(event)), event);
    else this.drag?.cancel();
    this.drag = null;
  }

  click(event) {
    event.stopPropagation();
    if (!this.moved) this.pointerHandler().tap?.(this.feet(this.start), this.target, event);
  }

  wheel(event) {
    event.preventDefault();
    const { deltaX, deltaY, deltaMode, ctrlKey, timeStamp } = event;
    // A mouse wheel moves in large steps and one way only. A trackpad pinches with ctrlKey.
    const isTrackpad = !deltaMode && (deltaX || Math.abs(deltaY) < 40 || timeStamp - this.lastTrackpadTime < 200);
    if (isTrackpad && !ctrlKey) {
      this.lastTrackpadTime = timeStamp;
      return this.pan(-deltaX, -deltaY);
    }
    this.zoom(Math.exp(isTrackpad ? -deltaY / 100 : -Math.sign(deltaY) / 5), screenPoint(event));
  }

  key(event) {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    if (this.pointerHandler().nudge) this.pointerHandler().nudge(...way);
    else this.pan(-80 * way[0], -80 * way[1]);
  }
}

const screenPoint = (event) => [event.clientX, event.clientY];
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
