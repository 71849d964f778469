// Aiming an attack, on the map or at cards. The server says what is caught, and the odds.

import { act } from "./actions.js";
import { valuesOf } from "./forms.js";
import { $, $$, Refusal, post, released } from "./net.js";
import { apart } from "./viewport.js";

const REST = 110;
let improvised = {};

export class Aim {
  constructor(screen, attack) {
    Object.assign(this, { screen, attack, at: null, origin: null, pinned: false, asked: 0, shown: 0 });
    this.chosen = new Set();
    this.marks = new Map();
    this.part = ["aim", { attack }];
    this.button = `.dock [data-attack="${CSS.escape(attack)}"]`;
    this.veiled = true;
  }

  opened() {
    this.form = $("#aim");
    this.form.addEventListener("change", () => this.look());
    this.form.addEventListener("click", (event) => this.mark(event.target));
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.enter()));
    if (!this.attack) {
      for (const input of $$(".improvised input")) input.value = improvised[input.name] ?? "";
      $("[name=damage]", this.form).select();
      $("[name=damage]", this.form).focus();
    }
    this.look();
  }

  close() {
    this.closed = true;
    if (this.form && !this.attack) improvised = valuesOf(this.form);
    clearTimeout(this.resting);
    this.staring?.abort();
    $("#overlay").replaceChildren();
    for (const card of $$(".card.target")) card.classList.remove("target");
  }

  updated() {
    this.look();
  }

  // Escape lets go of the aim before it puts the attack down.
  back() {
    if (!this.pinned && !this.origin) return false;
    if (!this.pinned) this.origin = null;
    this.pinned = false;
    this.marks.clear();
    this.look();
    return true;
  }

  get values() {
    const given = { ...(this.attack && { attack: this.attack }), ...valuesOf(this.form) };
    const marked = [...this.marks].map(([name, marks]) => [name, ...Object.values(marks).filter(Boolean)].join(":"));
    if (!this.screen.onMap) {
      delete given.by;
      const plain = [...this.chosen].filter((name) => !this.marks.has(name));
      return plain.length + marked.length || given.inside ? { ...given, targets: [...plain, ...marked] } : null;
    }
    const from = this.origin && !given.by && this.origin;
    return this.at && { ...given, ...from, at: this.at, targets: marked };
  }

  hover(at) {
    if (this.pinned) return;
    this.at = at;
    this.look(true);
  }

  nudge(x, y) {
    if (this.pinned) this.back();
    this.hover(this.screen.viewport.stepped(this.at, x / 2, y / 2));
  }

  async tap(at, target, event) {
    if (event.detail === 2 || !this.form) return;
    const { viewport } = this.screen;
    if (this.pinned && apart(at, this.at) * viewport.scale < 12) return this.roll();
    this.marks.clear();
    await this.settle(at, viewport.touch, target.closest(".token"));
  }

  async settle(at, careful, token) {
    Object.assign(this, { at, pinned: true });
    const known = this.seen?.key === JSON.stringify(this.values);
    const sight = known ? this.seen : await this.fetch(true);
    if (this.closed || this.at !== at) return;
    if (sight.needs_origin) this.origin = token ? { by: token.dataset.name } : { origin: at };
    if (sight.needs_origin) this.at = null;
    this.pinned = Boolean(sight.panel && !sight.empty && !sight.trouble);
    // A finger has not seen the template yet, and creatures may have made their saves.
    if (this.pinned && !sight.creatures && !careful) return this.roll();
    this.look();
  }

  pick(name) {
    if (!this.form) return;
    const alone = !$("[name=area]", this.form).value;
    const was = this.chosen.delete(name);
    this.marks.clear();
    if (alone) this.chosen.clear();
    if (!was) this.chosen.add(name);
    this.look();
  }

  mark(button) {
    const name = button.closest("[data-target]")?.dataset.target;
    const marks = { ...this.marks.get(name) };
    if ("save" in button.dataset) marks.save = button.dataset.save;
    else if ("miff" in button.dataset) marks.miff = marks.miff ? "" : "crit";
    else return;
    this.marks.set(name, marks);
    this.pinned = this.screen.onMap;
    this.look();
  }

  enter() {
    if (!this.form || !this.values) return;
    return this.screen.onMap && !this.pinned ? this.settle(this.at, false) : this.roll();
  }

  async roll() {
    if (this.rolling) return;
    this.rolling = true;
    clearTimeout(this.resting);
    this.staring?.abort();
    try {
      if (await act("attack", this.values)) this.screen.leave(this);
    } finally {
      this.rolling = false;
    }
  }

  // One quick look is in flight at a time, and a full one follows when the pointer rests.
  async look(moving = false) {
    if (!this.form || this.closed || this.rolling) return;
    clearTimeout(this.resting);
    this.staring?.abort();
    if (!this.values) {
      this.shown = ++this.asked; // A look that is still on its way is out of date.
      return this.show({});
    }
    if (!moving) return this.fetch(false, (this.staring = new AbortController()).signal);
    this.resting = setTimeout(() => this.look(), REST);
    this.behind = true;
    if (this.glancing) return;
    this.glancing = true;
    try {
      while (this.behind && !this.closed && this.values) {
        this.behind = false;
        await this.fetch(true);
      }
    } finally {
      this.glancing = false;
    }
  }

  async fetch(moving, signal) {
    const [values, turn] = [this.values, ++this.asked];
    let sight;
    try {
      sight = await (await post(moving ? "sight?moving" : "sight", values, { signal })).json();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      sight = { trouble: error.message };
    }
    sight.key = JSON.stringify(values);
    await released;
    if (!this.closed && turn > this.shown) {
      this.shown = turn;
      this.show(sight);
    }
    return sight;
  }

  show(sight) {
    this.seen = sight;
    const caught = $("#caught");
    const focused = $$("button", caught).indexOf(document.activeElement);
    caught.innerHTML = sight.panel ?? "";
    if (sight.trouble) caught.append(Object.assign(document.createElement("p"), { className: "error", textContent: sight.trouble }));
    $$("button", caught)[focused]?.focus();
    $("#overlay").innerHTML = sight.overlay ?? "";
    const ready = Boolean(sight.panel && !sight.empty) && (this.pinned || !this.screen.onMap);
    $("#roll").disabled = !ready;
    this.form.classList.toggle("ready", ready);
    for (const card of $$(".board .card")) card.classList.toggle("target", !this.screen.onMap && this.chosen.has(card.dataset.name));
    this.screen.hint(this.advice(sight, ready));
  }

  advice(sight, ready) {
    if (sight.trouble) return sight.trouble;
    if (ready) return sight.creatures ? "Mark who saved, then roll." : "Ready to roll.";
    if (!this.screen.onMap) return "Choose the cards that it hits.";
    return sight.needs_origin ? "Click where it comes from." : "Aim on the map, and click.";
  }
}
