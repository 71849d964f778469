// Aiming an attack, on the map or at cards. It is always in one of the STATES, and an input that
// its state does not list does nothing.

import { act } from "./actions.js";
import { markFaults, valuesOf } from "./forms.js";
import { Marks } from "./marks.js";
import { $, $$ } from "./net.js";
import { Previewer } from "./preview.js";
import { storeys } from "./storeys.js";
import { distance } from "./viewport.js";

const SAME_SPOT_PX = 12;
const TYPING_PAUSE_MS = 400;
let lastImprovised = new Map();

const catchesSomething = (preview) => Boolean(preview.panel && !preview.empty);

const STATES = {
  // The panel has not arrived yet.
  loading: {
    hover: (aim, at) => (aim.at = at),
  },

  // The aim follows the pointer. A mouse has already shown the template, so its click may roll at once.
  aiming: {
    hover: (aim, at) => aim.follow(at),
    nudge: (aim, at) => aim.follow(at),
    tap: (aim, spot) => aim.fix(spot, !spot.byTouch),
    enter: (aim) => aim.at && aim.fix({ at: aim.at }, true),
    mark: (aim) => aim.changeState("held"),
    back: (aim) => aim.source && aim.release(),
    refresh: (aim) => aim.previewer.full(),
  },

  // A spot has been clicked, and the server has yet to say what is there.
  checking: {
    tap: (aim, spot) => aim.isHeldAt(spot) || aim.fix(spot, false),
    mark: (aim) => aim.changeState("held"),
    back: (aim) => aim.release(aim.source),
    refresh: (aim) => aim.previewer.full(),
  },

  // The aim is fixed on the map, so that saves can be marked. A tap on a touch screen only moves it.
  held: {
    ready: true,
    nudge: (aim, at) => (aim.changeState("aiming"), aim.follow(at)),
    tap: (aim, spot) => (aim.isHeldAt(spot) && !spot.byTouch ? aim.roll() : aim.fix(spot, false)),
    enter: (aim) => aim.roll(),
    mark: (aim) => aim.changeState("held"),
    back: (aim) => aim.release(aim.source),
    refresh: (aim) => aim.previewer.full(),
  },

  // Cards are being chosen, and saves marked.
  choosing: {
    ready: true,
    pick: (aim, name) => aim.toggle(name),
    enter: (aim) => aim.values && aim.roll(),
    mark: (aim) => aim.changeState("choosing"),
    refresh: (aim) => aim.previewer.full(),
  },

  // The attack has been sent, and may be waiting for real dice.
  rolling: {
    back: () => true,
  },

  closed: {},
};

export class Aim {
  #state = "loading";
  #typingTimer;
  #scrolledFor;
  at = null;
  spot = null; // The click that fixed the aim, as { at, token, byTouch }.
  source = null; // Where a cone or a line comes from, as { by } or { origin }.
  view = null; // The storey that is being aimed on, or "cards".
  chosenCards = new Set();
  marks = new Marks();
  capturesPointer = true;
  previewer = new Previewer(() => this.values && { ...this.values, ...this.marks.values }, (preview) => this.show(preview));

  constructor(screen, attack, by) {
    this.screen = screen;
    this.attack = attack;
    this.part = ["aim", { attack, by }];
    this.button = !by && `.dock [data-attack="${CSS.escape(attack)}"]`;
  }

  // The attack as the API takes it, without its marks, or null if nothing is aimed at yet.
  get values() {
    /** @type {Record<string, any>} */
    const given = { ...(this.attack && { attack: this.attack }), ...valuesOf(this.form) };
    if (this.view === "cards") return this.chosenCards.size || given.inside ? { ...given, targets: [...this.chosenCards] } : null;
    return this.at && { ...given, ...(!given.by && this.source), at: this.at, ...storeys.here };
  }

  // The methods that the screen calls on its mode.

  opened() {
    this.form = $("#aim");
    this.form.addEventListener("input", () => this.edited(TYPING_PAUSE_MS));
    this.form.addEventListener("change", () => this.edited());
    this.form.addEventListener("click", (event) => this.mark(event.target));
    this.form.addEventListener("keydown", (event) => this.enterOnMark(event));
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.enter()));
    if (!this.attack) recall(this.form);
    this.restartOnShownView();
  }

  close() {
    if (this.form && !this.attack) remember(this.form);
    this.state = "closed";
    this.previewer.cancel();
    this.chosenCards.clear();
    this.drawCards();
    $("#overlay").replaceChildren();
  }

  // The table has changed, or another storey or the cards are shown.
  updated() {
    this.previewer.forget();
    // A card that was removed or renamed can no longer be clicked to drop it.
    for (const name of this.chosenCards) if (!$(`.board .card[data-name="${CSS.escape(name)}"]`)) this.chosenCards.delete(name);
    if (STATES[this.state].refresh && this.view !== this.shownView) this.restartOnShownView();
    else this.handle("refresh");
  }

  hover(at) {
    this.handle("hover", at);
  }

  nudge(x, y) {
    this.handle("nudge", this.screen.viewport.stepped(this.at, x / 2, y / 2));
  }

  tap(at, target, event) {
    const spot = { at, token: target.closest(".token")?.dataset.name, byTouch: this.screen.viewport.touch };
    // A double click counts once.
    if (event.detail !== 2 || !this.isHeldAt(spot)) return this.handle("tap", spot);
  }

  pick(name) {
    this.handle("pick", name);
  }

  enter() {
    return this.handle("enter");
  }

  // Escape releases the aim, and then its source. Returns false if there was neither.
  back() {
    return Boolean(this.handle("back"));
  }

  // Moving between states.

  get state() {
    return this.#state;
  }

  // Roll is off in every state that would ignore it, so that no click on it is lost.
  set state(state) {
    this.#state = state;
    if (!this.form) return;
    this.form.dataset.state = state;
    if (!STATES[state].ready) $("#roll", this.form).disabled = true;
  }

  handle(input, value) {
    return STATES[this.state][input]?.(this, value);
  }

  changeState(state) {
    this.state = state;
    this.handle("refresh");
  }

  get shownView() {
    return this.screen.onMap ? storeys.shown : "cards";
  }

  // An aim that was held on one storey must not land, unseen, on another.
  restartOnShownView() {
    if (this.view !== null) this.at = null;
    if (this.source?.origin) this.source = null;
    this.view = this.shownView;
    this.drawCards();
    this.changeState(this.view === "cards" ? "choosing" : "aiming");
  }

  follow(at) {
    this.at = at;
    this.previewer.quick();
  }

  isHeldAt({ at, token }) {
    if (!this.spot || (token && this.spot.token && token !== this.spot.token)) return false;
    const { scale, grid } = this.screen.viewport;
    return distance(at, this.spot.at) < Math.min(SAME_SPOT_PX / scale, grid / 2);
  }

  // Holds the aim on a spot. With `mayRoll` it is rolled, if no one there has a save to mark.
  async fix(spot, mayRoll) {
    this.state = "checking";
    this.spot = spot;
    this.at = spot.at;
    const preview = await this.previewer.current();
    if (this.state !== "checking" || this.spot !== spot) return;
    if (preview.needs_origin) {
      this.source = spot.token ? { by: spot.token } : { origin: spot.at };
      this.at = null;
    }
    if (!catchesSomething(preview)) return this.changeState("aiming");
    this.state = "held";
    return mayRoll && !preview.creatures ? this.roll() : this.handle("refresh");
  }

  // Previews the form's new values. Typing is given a pause, so that half a word is not refused.
  edited(pause = 0) {
    clearTimeout(this.#typingTimer);
    this.marks.draw(this.form);
    if (pause) this.#typingTimer = setTimeout(() => this.edited(), pause);
    else this.handle("refresh");
  }

  release(source = null) {
    this.source = source;
    this.marks.clear();
    this.changeState("aiming");
    return true;
  }

  toggle(name) {
    const wasChosen = this.chosenCards.delete(name);
    if (!$("[name=area]", this.form).value) this.chosenCards.clear();
    if (!wasChosen) this.chosenCards.add(name);
    this.drawCards();
    this.handle("refresh");
  }

  mark(button) {
    if (!STATES[this.state].mark || !this.marks.press(button)) return;
    this.marks.draw(this.form);
    if (this.spot?.at !== this.at) this.spot = { at: this.at };
    this.handle("mark");
  }

  // Enter on the mark that was just pressed rolls the attack. On any other mark, it presses that mark.
  enterOnMark(event) {
    if (event.key !== "Enter" || !this.marks.wasPressedLast(event.target)) return;
    event.preventDefault();
    if (!event.repeat) this.enter();
  }

  async roll() {
    const [before, values] = [this.state, this.values];
    this.state = "rolling";
    try {
      // The preview says which of the marked creatures are still caught.
      const marked = this.marks.any && (await this.previewer.current());
      if (this.state !== "rolling") return;
      if (marked?.refusal) throw marked.refusal;
      this.previewer.cancel();
      if (await act("attack", { ...values, ...(marked && { targets: marked.targets }) })) this.screen.leave(this);
    } finally {
      // It was refused, or the GM gave up on a roll.
      if (this.state === "rolling") {
        this.state = before;
        this.updated();
      }
    }
  }

  // Drawing.

  drawCards() {
    for (const card of $$(".board .card")) card.classList.toggle("target", this.view === "cards" && this.chosenCards.has(card.dataset.name));
  }

  show(preview) {
    const caught = $("#caught");
    const error = markFaults(this.form, preview.refusal);
    this.marks.keepingFocus(caught, () => (caught.innerHTML = preview.panel ?? ""));
    this.marks.draw(this.form);
    if (error) caught.append(Object.assign(document.createElement("p"), { className: "error", textContent: error }));
    if (this.attack && preview.summary) $("#aim-summary").innerHTML = preview.summary;
    $("#overlay").innerHTML = preview.overlay ?? "";
    const ready = catchesSomething(preview) && Boolean(STATES[this.state].ready);
    $("#roll").disabled = !ready;
    this.form.classList.toggle("ready", ready);
    // A phone's panel is short, and Roll must not show without what it would hit.
    if (ready && this.spot?.byTouch && this.spot !== this.#scrolledFor) {
      this.#scrolledFor = this.spot;
      ($("table:has([data-target])", caught) ?? caught).scrollIntoView({ block: "nearest" });
    }
    this.drawCards();
    this.screen.hint(error || this.nextStep(preview, ready));
  }

  nextStep(preview, ready) {
    if (ready && $("#save-note")) return "Roll, or first mark any saves by hand.";
    if (ready) return preview.creatures ? "Roll, or first mark anyone who takes less or more." : "Ready to roll.";
    if (this.view === "cards") return "Choose the cards that it hits.";
    return preview.needs_origin ? "Click where it comes from." : "Aim on the map, and click.";
  }
}

// An improvised attack is remembered whole. Who makes it, where, and whether it is critical are not.
const ownInputs = (form) => $$("[data-attack-keys] [name]", form);
const stateOf = (input) => (input.type === "checkbox" ? "checked" : "value");

function remember(form) {
  lastImprovised = new Map(ownInputs(form).map((input) => [input.name, input[stateOf(input)]]));
}

function recall(form) {
  for (const input of ownInputs(form)) {
    const was = lastImprovised.get(input.name);
    if (was === undefined || was === input[stateOf(input)]) continue;
    input[stateOf(input)] = was;
    input.closest("details")?.setAttribute("open", "");
  }
  $("[name=damage]", form).select();
  $("[name=damage]", form).focus();
}
