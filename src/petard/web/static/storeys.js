// Which storey is shown. The server sends every storey, and the page holds one at a time.

import { $, $$ } from "./net.js";

const buttons = () => $$("[data-layer=storeys] > *");
const number = (button) => +button.dataset.storey;

export const storeys = {
  shown: 0,
  chosen: null, // If this is null, the party's storey is shown.
  expected: null,
  changed() {},

  get several() {
    return buttons().length > 1;
  },

  // The values to add to any action that takes a point on the map.
  get here() {
    return buttons().length ? { storey: this.shown } : {};
  },

  // Returns the storey that is `steps` above the one shown, if there is one.
  beside(steps) {
    const all = buttons().map(number);
    return steps ? all[all.indexOf(this.shown) - steps] : this.shown;
  },

  get partyStorey() {
    return +($("[data-layer=storeys] > [data-usual]")?.dataset.storey ?? 0);
  },

  // Works out which storey to show, after the buttons or the choice have changed.
  updateShown() {
    if (buttons().map(number).includes(this.expected)) [this.chosen, this.expected] = [this.expected, null];
    if (!buttons().map(number).includes(this.chosen)) this.chosen = null;
    this.shown = this.chosen ?? this.partyStorey;
    for (const button of buttons()) button.ariaPressed = number(button) === this.shown;
  },

  show(storey) {
    if (storey === undefined || storey === this.shown) return;
    this.chosen = storey;
    this.changed();
  },

  // Shows a new storey as soon as the page has it, which may be after the action's answer.
  expect(storey) {
    this.expected = storey;
    this.changed();
  },

  followParty() {
    this.chosen = null;
    this.changed();
  },
};

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-layer=storeys] > *");
  if (button) storeys.show(number(button));
});

addEventListener("keydown", (event) => {
  const steps = { PageUp: 1, "]": 1, PageDown: -1, "[": -1 }[event.key];
  const typing = event.target.matches("input, textarea, select") || $("dialog[open]");
  if (!steps || typing || event.metaKey || (event.ctrlKey && !event.altKey) || !buttons().length) return;
  event.preventDefault();
  storeys.show(storeys.beside(steps));
});
