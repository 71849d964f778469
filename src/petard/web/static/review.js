// Checking a map's guesses: each zone is tinted by its kind, and a click changes it.

import { act } from "./actions.js";
import { $, $$, toast } from "./net.js";

const NEXT = { indoor: "outdoor", outdoor: "solid", solid: "indoor" };

const { body } = document;
// This key records whether the review has been left. Only an imported map has one.
const storageKey = body.dataset.imported && `petard-review-${body.dataset.imported}`;

const shapeOf = (name) => $(`[data-layer=zones] > [data-name="${CSS.escape(name)}"]`);

// Returns whether the screen should open with the review. It does on a new import, until the GM leaves it.
export function reviewIsDue(revision) {
  if (storageKey && revision === 1 && !localStorage.getItem(storageKey)) localStorage.setItem(storageKey, "due");
  return Boolean(storageKey) && localStorage.getItem(storageKey) === "due";
}

export class Review {
  part = ["review", {}];
  live = true;
  // The kind last sent for each zone, so that a quick second click moves on to the next kind.
  sent = new Map();

  constructor(screen) {
    this.screen = screen;
  }

  opened() {
    body.classList.add("reviewing");
    $("#review").addEventListener("click", (event) => this.press(event.target.closest("button"), event));
    $("#overlay").innerHTML = $("#review > svg").innerHTML;
    this.show();
  }

  show() {
    for (const button of $$("[data-brush]")) button.ariaPressed = button.dataset.brush === this.brush;
    for (const each of $$("[data-doubt]")) each.classList.toggle("current", each.dataset.doubt === this.current);
    for (const each of $$("#map .chosen")) each.classList.remove("chosen");
    if ($("#review .current")) shapeOf(this.current)?.classList.add("chosen");
    $("#review-how").textContent = `Click a zone to ${this.brush ? `make it ${this.brush}` : "change it"}.`;
  }

  press(button, event) {
    // The next doubt moves up under the pointer, where a double click would settle it too.
    if (!button || event.detail === 2) return;
    const { brush, make } = button.dataset;
    const name = button.closest("[data-doubt]")?.dataset.doubt;
    if (brush) this.brush = brush === this.brush ? null : brush;
    else if (make) this.change(name, make);
    else if (name) this.visit(name);
    this.show();
  }

  visit(name) {
    this.current = name;
    this.screen.viewport.zoomTo(shapeOf(name).getBBox());
  }

  tap(_, target) {
    if (!$("#review")) return;
    const { doubt, name, ground } = target.closest("[data-doubt], [data-ground]")?.dataset ?? {};
    if (ground) {
      const sent = this.sent.get(name);
      const kind = sent?.revision > +$("#clock").dataset.revision ? sent.kind : ground;
      if (kind !== this.brush) this.change(name, this.brush ?? NEXT[kind]);
    } else if (doubt) {
      this.current = doubt;
      this.show();
      $("#review .current").scrollIntoView({ block: "nearest" });
    }
  }

  async change(name, kind) {
    // A zone that was revealed only because it was guessed to be outdoors is hidden again.
    const hides = kind !== "outdoor" && JSON.parse($("#review").dataset.seenAsOutdoors).includes(name);
    const values = hides ? { kind, revealed: false } : { kind };
    const sent = { kind, revision: Infinity };
    this.sent.set(name, sent);
    const entry = await act("set", { names: [name], values }).finally(() => (sent.revision = 0));
    sent.revision = entry?.number;
    if (hides) toast("That zone is now hidden from the players.", "plain");
  }

  close() {
    body.classList.remove("reviewing");
    $("#overlay").replaceChildren();
    if (storageKey) localStorage.setItem(storageKey, "done");
  }
}
