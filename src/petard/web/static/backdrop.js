// Adding a picture, and lining the grid and the picture up while both can be seen.

import { act, setPicture } from "./actions.js";
import { submitting } from "./forms.js";
import { $, $$ } from "./net.js";
import { storeys } from "./storeys.js";

const revisionAndStorey = () => `${$("#clock").dataset.revision} ${storeys.shown}`;

export class Backdrop {
  part = ["backdrop", {}];
  capturesPointer = true;
  advice = "Drag, or use the arrow keys. Nothing changes until you press Apply.";

  constructor(screen) {
    this.screen = screen;
  }

  opened() {
    const form = (this.form = $("#backdrop"));
    this.map = JSON.parse(form.dataset.map);
    this.filledFrom = revisionAndStorey();
    if (this.movesPicture && form.moves) form.moves.value = "picture";
    form.oninput = ({ target }) => (target.name === "moves" ? this.choose() : this.preview());
    form.onsubmit = (event) => (event.preventDefault(), this.enter());
    form.image.onchange = () => this.send(() => setPicture({ picture: form.image.files[0] }));
    for (const button of $$("[data-send]", form)) {
      button.onclick = () => this.send(() => setPicture(JSON.parse(button.dataset.send)));
    }
    $("#map").classList.add("aligning");
    this.choose();
  }

  // An undo, another screen or another storey may have changed what the form was filled from.
  updated() {
    if (this.form && this.filledFrom !== revisionAndStorey()) this.screen.fill(this);
  }

  choose() {
    this.movesPicture = this.form.moves?.value === "picture";
    for (const part of $$("[data-moves]", this.form)) {
      part.hidden = part.disabled = (part.dataset.moves === "picture") !== this.movesPicture;
    }
    this.preview();
  }

  get inputs() {
    return Object.fromEntries($$("[data-key]:enabled", this.form).map((input) => [input.dataset.key, input]));
  }

  // Feet to a pixel across and down, as the picture is being shown.
  get feet() {
    const { size, box, grid } = this.map;
    const now = size.map((side, axis) => side / (box[axis + 2] - box[axis]));
    const pixels = this.inputs.pixels?.valueAsNumber;
    return { now, shown: this.movesPicture && pixels >= 1 ? [grid / pixels, grid / pixels] : now };
  }

  preview() {
    const [{ pixels, x, y, type }, { now, shown }] = [this.inputs, this.feet];
    const { size, box, grid } = this.map;
    const corner = [x, y].map((input, axis) => (+input.value - box[axis]) * shown[axis]);
    const cell = !this.movesPicture && pixels?.valueAsNumber >= 1 ? pixels.valueAsNumber * now[0] : grid;
    const pattern = $(`#cells-${type?.value ?? this.map.type}`);
    pattern.setAttribute("patternTransform", `translate(${this.movesPicture ? this.map.offset : corner}) scale(${cell})`);
    pattern.style.setProperty("--line", 1.5 / this.screen.viewport.scale / cell);
    $("#sketch").innerHTML = `<rect width="${size[0]}" height="${size[1]}" fill="url(#${pattern.id})" stroke="none"/>`;
    const moved = `translate(${corner.map((feet) => -feet)}) scale(${shown.map((each, axis) => each / now[axis])})`;
    $("[data-layer=tiles]").setAttribute("transform", this.movesPicture ? moved : "");
  }

  // Moves the grid or the picture by some pixels.
  nudge(...steps) {
    if (!this.form) return;
    const { x, y } = this.inputs;
    for (const [axis, input] of [x, y].entries()) {
      input.value = +(+input.value + steps[axis] * (this.movesPicture ? -1 : 1)).toFixed(1);
    }
    this.preview();
  }

  grab(from) {
    const move = (to) => {
      if (this.form) this.nudge(...this.feet.shown.map((feet, axis) => (to[axis] - from[axis]) / feet));
      from = to;
    };
    return { move, drop: move, cancel() {} };
  }

  zoomed() {
    if (this.form) this.preview();
  }

  enter() {
    if (!this.form?.reportValidity()) return;
    const { x, y, show, ...others } = this.inputs;
    const wanted = (input) => this.movesPicture || input.value !== input.dataset.usual;
    const values = Object.fromEntries(Object.entries(others).flatMap(([key, input]) => (wanted(input) ? [[key, input.value]] : [])));
    if ([x, y].some(wanted)) values.offset = [+x.value, +y.value];
    if (!Object.keys(values).length) return this.screen.leave(this);
    this.send(() => (this.movesPicture ? setPicture({ ...values, show: show.checked }) : act("grid", { ...values, ...storeys.here })));
  }

  send(change) {
    submitting(this.form, change);
  }

  close() {
    $("#map").classList.remove("aligning");
    $("[data-layer=tiles]").removeAttribute("transform");
    $("#sketch").replaceChildren();
  }
}
