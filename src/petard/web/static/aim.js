// Aiming an attack, on the map or at cards. It is always in one of these states:
//
//   loading   the panel has not arrived yet
//   aiming    the aim follows the pointer, or cards are being chosen
//   held      the aim is fixed on the map, so that saves can be marked
//   rolling   the attack has been sent, and may be waiting for real dice
//   closed

import { act } from "./actions.js";
import { markFaults, valuesOf } from "./forms.js";
import { $, $$ } from "./net.js";
import { Previewer } from "./preview.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

const SAME_SPOT_PX = 12;
let lastImprovised = {};

const catchesSomething = (preview) => Boolean(preview.panel && !preview.empty);

export class Aim {
  state = "loading";
  at = null;
  source = null; // Where a cone or a line comes from, as { by } or { origin }.
  chosenCards = new Set();
  marks = new Map();
  capturesPointer = true;
  previewer = new Previewer(() => this.values, (preview) => this.show(preview));

  constructor(screen, attack, by) {
    Object.assign(this, { screen, attack });
    this.part = ["aim", { attack, by }];
    this.button = !by && `.dock [data-attack="${CSS.escape(attack)}"]`;
  }

  get takesInput() {
    return this.state === "aiming" || this.state === "held";
  }

  // The attack as the API takes it, or null if nothing is aimed at yet.
  get values() {
    const given = { ...(this.attack && { attack: this.attack }), ...valuesOf(this.form) };
    const marked = [...this.marks].map(([name, marks]) => [name, ...Object.values(marks).filter(Boolean)].join(":"));
    if (!this.screen.onMap) {
      const targets = [...[...this.chosenCards].filter((name) => !this.marks.has(name)), ...marked];
      return targets.length || given.inside ? { ...given, targets } : null;
    }
    return this.at && { ...given, ...(!given.by && this.source), at: this.at, ...storeys.here, targets: marked };
  }

  opened() {
    this.state = "aiming";
    this.form = $("#aim");
    this.form.addEventListener("change", () => this.updated());
    this.form.addEventListener("click", (event) => this.mark(event.target));
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.enter()));
    if (!this.attack) {
      for (const input of $$(".improvised input")) input.value = lastImprovised[input.name] ?? "";
      $("[name=damage]", this.form).select();
      $("[name=damage]", this.form).focus();
    }
    this.updated();
  }

  close() {
    if (this.form && !this.attack) lastImprovised = valuesOf(this.form);
    this.state = "closed";
    this.previewer.cancel();
    $("#overlay").replaceChildren();
    for (const card of $$(".card.target")) card.classList.remove("target");
  }

  updated() {
    if (this.takesInput) this.previewer.full();
  }

  // Escape lets go of the aim, and then of its source. Returns false if neither was left to undo.
  back() {
    if (this.state === "held") this.state = "aiming";
    else if (this.state === "aiming" && this.source) this.source = null;
    else return this.state === "rolling";
    this.marks.clear();
    this.updated();
    return true;
  }

  hover(at) {
    if (this.state === "loading" || this.state === "aiming") this.at = at;
    if (this.state === "aiming") this.previewer.quick();
  }

  nudge(x, y) {
    if (this.state === "held") this.back();
    this.hover(this.screen.viewport.stepped(this.at, x / 2, y / 2));
  }

  async tap(at, target, event) {
    if (event.detail === 2 || !this.takesInput) return;
    const { viewport } = this.screen;
    if (this.state === "held" && distance(at, this.at) * viewport.scale < SAME_SPOT_PX) return this.roll();
    this.marks.clear();
    await this.hold(at, viewport.touch, target.closest(".token"));
  }

  enter() {
    if (!this.takesInput || !this.values) return;
    return this.screen.onMap && this.state === "aiming" ? this.hold(this.at, false) : this.roll();
  }

  async hold(at, byTouch, token) {
    this.state = "held";
    this.at = at;
    const preview = await this.previewer.current();
    if (this.state !== "held" || this.at !== at) return;
    if (preview.needs_origin) {
      this.source = token ? { by: token.dataset.name } : { origin: at };
      this.at = null;
    }
    if (!catchesSomething(preview)) this.state = "aiming";
    // Wait if creatures may have made their saves, or if a touch has not shown the template yet.
    else if (!preview.creatures && !byTouch) return this.roll();
    this.updated();
  }

  pick(name) {
    if (!this.takesInput) return;
    const wasChosen = this.chosenCards.delete(name);
    this.marks.clear();
    if (!$("[name=area]", this.form).value) this.chosenCards.clear();
    if (!wasChosen) this.chosenCards.add(name);
    this.updated();
  }

  mark(button) {
    if (!this.takesInput) return;
    const name = button.closest("[data-target]")?.dataset.target;
    const marks = { ...this.marks.get(name) };
    if ("save" in button.dataset) marks.save = button.dataset.save;
    else if ("miff" in button.dataset) marks.miff = marks.miff ? "" : "crit";
    else return;
    this.marks.set(name, marks);
    this.state = this.screen.onMap ? "held" : "aiming";
    this.updated();
  }

  async roll() {
    const before = this.state;
    this.state = "rolling";
    this.previewer.cancel();
    try {
      if (await act("attack", this.values)) this.screen.leave(this);
    } finally {
      // It was refused, or the GM gave up on a roll.
      if (this.state === "rolling") this.state = before;
      this.updated();
    }
  }

  show(preview) {
    const caught = $("#caught");
    const focused = $$("button", caught).indexOf(document.activeElement);
    const error = markFaults(this.form, preview.refusal);
    caught.innerHTML = preview.panel ?? "";
    if (error) caught.append(Object.assign(document.createElement("p"), { className: "error", textContent: error }));
    $$("button", caught)[focused]?.focus();
    $("#overlay").innerHTML = preview.overlay ?? "";
    const ready = catchesSomething(preview) && (this.state === "held" || !this.screen.onMap);
    $("#roll").disabled = !ready;
    this.form.classList.toggle("ready", ready);
    for (const card of $$(".board .card")) card.classList.toggle("target", !this.screen.onMap && this.chosenCards.has(card.dataset.name));
    this.screen.hint(error || this.nextStep(preview, ready));
  }

  nextStep(preview, ready) {
    if (ready && $("#save-note")) return "Roll, or first mark any saves by hand.";
    if (ready) return preview.creatures ? "Mark who saved, then roll." : "Ready to roll.";
    if (!this.screen.onMap) return "Choose the cards that it hits.";
    return preview.needs_origin ? "Click where it comes from." : "Aim on the map, and click.";
  }
}
