// The saves and Miffs that the GM has marked while aiming. A mark stays with its creature as the
// aim moves, and counts only while they are caught.

import { $, $$ } from "./net.js";

const BUTTONS = "[data-target] :is([data-save], [data-miff])";

const owner = (button) => button.closest("[data-target]").dataset.target;
// The buttons are redrawn with every preview, so this key identifies one across redraws.
const keyOf = (button) => (button?.matches(BUTTONS) ? `${button.dataset.save ?? "miff"} ${owner(button)}` : null);

export class Marks {
  #byName = new Map();
  #pressedLast = null;

  get any() {
    return this.#byName.size > 0;
  }

  // The marks, as a preview's request takes them.
  get values() {
    const words = ([name, { save, miff }]) => [name, [save, miff && "crit"].filter(Boolean)];
    return this.any ? { marks: Object.fromEntries([...this.#byName].map(words)) } : {};
  }

  clear() {
    this.#byName.clear();
  }

  // Returns whether the thing clicked was a mark's button.
  press(button) {
    if (!keyOf(button)) return false;
    const change = "save" in button.dataset ? { save: button.dataset.save } : { miff: button.ariaPressed !== "true" };
    this.#byName.set(owner(button), { ...this.#byName.get(owner(button)), ...change });
    this.#pressedLast = keyOf(button);
    return true;
  }

  wasPressedLast(button) {
    return this.#pressedLast !== null && keyOf(button) === this.#pressedLast;
  }

  // Updates the buttons at once, without waiting for a preview.
  draw(form) {
    const critical = $("[name=crit]", form).checked;
    for (const button of $$(BUTTONS, form)) {
      const { save, miff } = this.#byName.get(owner(button)) ?? {};
      if ("miff" in button.dataset) {
        button.ariaPressed = Boolean(miff || critical);
        button.title = critical ? "While Critical is ticked, it counts against everyone" : "";
      } else if (save !== undefined) button.ariaPressed = button.dataset.save === save;
    }
  }

  keepingFocus(root, redraw) {
    const focused = keyOf(document.activeElement);
    redraw();
    if (focused) $$(BUTTONS, root).find((button) => keyOf(button) === focused)?.focus();
  }
}
