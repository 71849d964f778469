// The GM's screen. It is always in one mode, which owns the pointer and the panel.
//
// A mode is an object such as Select, Aim or Review. Besides the pointer methods that viewport.js
// lists, it may have:
//   part             the name and values of the panel to fetch from the server
//   thing, button    the thing to highlight, and the selector of the button to show as pressed
//   advice           the hint to show on the map
//   live             true if the panel is fetched again after every change to the table
//   capturesPointer  true if things on the map cannot be clicked
//   opened(), updated(), close()    called when its panel arrives, the table changes, and it ends
//   enter(), back(), undo(), redo() called for those keys
//   pick(name)       called when a card is clicked

import { act, api, dice, noteRevision, step } from "./actions.js";
import { Aim } from "./aim.js";
import { Backdrop } from "./backdrop.js";
import { Paint, Select, Stack } from "./build.js";
import { copy, download, openDialog, part, renew, submit } from "./dialogs.js";
import { drawingTool } from "./draw.js";
import { bring, enterLines, welcome } from "./entry.js";
import { find } from "./finder.js";
import { follow } from "./live.js";
import { $, $$, call, buttonReleased, toast } from "./net.js";
import { place } from "./placing.js";
import "./phones.js";
import { Review, reviewIsDue } from "./review.js";
import { storeys } from "./storeys.js";
import { Viewport } from "./viewport.js";

const { body } = document;
const panel = $("#panel");

const screen = {
  get onMap() {
    return body.matches(".mapped:not(.carded)");
  },

  enter(mode) {
    this.mode?.close?.();
    this.mode = mode;
    $("#map").classList.toggle("veiled", Boolean(mode.capturesPointer));
    this.hint(typeof mode.advice === "string" ? mode.advice : "");
    if (!mode.thing || !$("footer .link", panel)) panel.replaceChildren();
    $(".side").scrollTo(0, 0);
    highlight();
    return this.fill(mode, true);
  },

  leave(mode = this.mode) {
    if (mode === this.mode) this.enter(new Select(this));
  },

  async fill(mode, first) {
    if (!mode.part) return;
    const request = (mode.request = Symbol());
    const html = await part(...mode.part).catch((error) => {
      if (error.status) this.leave(mode);
      if (first) throw error;
    });
    await buttonReleased;
    if (mode !== this.mode || request !== mode.request || !html) return;
    const focused = $$("button", panel).indexOf(document.activeElement);
    panel.innerHTML = html;
    $$("button", panel)[focused]?.focus({ preventScroll: true });
    highlightSupports();
    mode.opened?.();
  },

  async inspect(node, byKey) {
    const { kind, name } = node.dataset;
    const filled = this.enter(new Select(this, { kind, name }));
    const drawn = $("#map .chosen");
    if (drawn) this.viewport.panTo(drawn);
    await filled;
    const storey = this.mode.thing?.name === name && $("[data-on-storey]", panel)?.dataset.onStorey;
    if (storey) storeys.show(+storey);
    if (byKey) $(".buttons button", panel)?.focus();
  },

  showUndoRedo() {
    for (const [way, key] of [["undo", "Z"], ["redo", "Shift+Z"]]) {
      const [button, what] = [$(`[data-command=${way}]`), this.mode.steps?.[way] || $("#clock")?.dataset[way]];
      button.disabled = !what;
      button.title = what ? `${button.ariaLabel}: ${what} (${key})` : "";
    }
  },

  hint(text) {
    $("#hint").textContent = text;
  },
};

function highlight() {
  const { thing, button } = screen.mode;
  const pressed = button && $(button);
  for (const each of $$(".dock [aria-pressed], .tools button")) each.ariaPressed = each === pressed;
  for (const each of $$(".chosen")) each.classList.remove("chosen");
  const selector = thing && `.table [data-kind=${thing.kind}][data-name="${CSS.escape(thing.name)}"]`;
  for (const each of selector ? $$(selector) : []) each.classList.add("chosen");
  highlightSupports();
}

// Highlights what holds up the zone in the panel, and what it holds up, as the panel lists them.
function highlightSupports() {
  for (const each of $$(".table [data-lit]")) delete each.dataset.lit;
  for (const [role, names] of Object.entries(JSON.parse($("[data-lights]", panel)?.dataset.lights ?? "{}"))) {
    const wanted = new Set(names);
    for (const each of wanted.size ? $$(".table [data-name]") : []) if (wanted.has(each.dataset.name)) each.dataset.lit = role;
  }
}

function updated(changed) {
  const clock = $("#clock").dataset;
  noteRevision(+clock.revision, Array.isArray(changed.clock));
  storeys.chosen = storeys.shown; // The GM's map does not follow the party.
  screen.showUndoRedo();
  if (changed.frame) screen.viewport.measure();
  const latest = $(".history .entry");
  if (latest !== screen.latest) {
    if (screen.latest) {
      screen.latest.open = false;
      announceIfUnseen($("summary span", latest));
    }
    screen.latest = latest;
    latest.open = true;
    $(".history .log").scrollTo(0, 0);
  }
  highlight();
  if (!screen.started && reviewIsDue(+clock.revision)) screen.enter(new Review(screen));
  else if (screen.mode.thing || screen.mode.live) screen.fill(screen.mode);
  screen.started = true;
  welcome();
  if (screen.mode instanceof Select) screen.hint(clock.revision === "1" ? firstHint() : "");
  screen.mode.updated?.();
}

// On a phone, the log can be scrolled out of sight or be under a long panel.
function announceIfUnseen(summary) {
  const watcher = new IntersectionObserver(([{ isIntersecting }]) => {
    watcher.disconnect();
    if (!isIntersecting && summary.isConnected) toast(summary.textContent, "plain");
  });
  watcher.observe(summary);
}

function firstHint() {
  return $("[data-layer=attacks] > *") ? "Pick an attack below, or click anything to see it." : "";
}

function showDice() {
  for (const each of $$("[data-dice]")) each.ariaPressed = each.dataset.dice === dice.asked;
  $("#dice-mode").textContent = $("[data-dice][aria-pressed=true]").dataset.label;
  $("[popovertarget=dice]").classList.toggle("lit", Boolean(dice.asked));
}

function enterOnMap(mode) {
  body.classList.remove("carded");
  screen.enter(mode);
  $("#map").focus();
}

const COMMANDS = {
  undo: () => screen.mode.undo?.() || step("undo"),
  redo: () => screen.mode.redo?.() || step("redo"),
  cancel: () => screen.leave(),
  close: (button) => button.closest("dialog").close(),
  view: () => (body.classList.toggle("carded"), screen.mode.updated?.()),
  fit: () => screen.viewport.fit(),
  backdrop: () => enterOnMap(new Backdrop(screen)),
  review: () => enterOnMap(new Review(screen)),
  dismiss: () => $("#welcome").replaceChildren(),
  keys: () => $("#keys").showModal(),
  "zoom-in": () => screen.viewport.zoom(1.4),
  "zoom-out": () => screen.viewport.zoom(1 / 1.4),
  "renew-players": ({ dataset: { character } }) =>
    character ? renew(`${api}/links/personal/renew`, { character }) : renew(`${api}/links/renew`),
  "renew-gm": () => renew("/api/token/renew"),
  find,
  copy,
};

// What a click does, by the data attribute of the thing clicked.
const CLICKS = {
  do: (action, given) => act(action, given),
  ask: (action, given) => openDialog("action", { action, with: given }),
  dialog: (name, given) => openDialog(name, given),
  command: (name, _, button) => COMMANDS[name](button),
  export: download,
  dice: (whose) => ((dice.asked = whose), showDice()),
  tool: (tool) => enterOnMap(tool === "paint" ? new Paint(screen, tool) : drawingTool(screen, tool)),
  place: (name, { kind }) => enterOnMap(place(screen, { name, kind })),
  bring: (table) => bring(screen, table),
  stack: (zone, below) => screen.enter(new Stack(screen, zone, below)),
  attack(name, { by }, button) {
    if (button.ariaPressed === "true") return screen.leave();
    screen.enter(new Aim(screen, name, by));
    if (screen.onMap) $("#map").focus();
  },
  name(name, _, node, event) {
    if (screen.mode.pick && node.matches(".card")) screen.mode.pick(name);
    else screen.inspect(node, !event.detail);
  },
};
const CLICKABLE = Object.keys(CLICKS).map((key) => `[data-${key}]:not(form)`).join();

let clickedLast;

// A double click counts once, except on what is meant to be clicked again and again.
function clicksIntended(node, { detail }) {
  const anotherCard = node.matches(".card") && clickedLast?.matches(".card") && node.dataset.name !== clickedLast.dataset.name;
  clickedLast = node;
  if (anotherCard || node.matches(".views *, [data-command=undo], [data-command=redo]")) return 1;
  // A third click on Next round shows that the second was meant too.
  if (detail === 3 && node.matches(".time [data-do=next]")) return 2;
  return detail === 2 ? 0 : 1;
}

addEventListener("click", (event) => {
  const node = event.target.closest(CLICKABLE);
  if (!node) return;
  const key = Object.keys(CLICKS).find((each) => each in node.dataset);
  // After a zoom or a step in time, Enter must still roll the aim or finish the outline.
  if (event.detail && screen.mode.enter && node.matches(".views *, .time *")) node.blur();
  for (let times = clicksIntended(node, event); times > 0; times--) {
    node.closest("[popover]")?.hidePopover();
    node.closest("#finder")?.close();
    CLICKS[key](node.dataset[key], JSON.parse(node.dataset.with ?? "{}"), node, event);
  }
});

addEventListener("submit", (event) => {
  if (!event.target.dataset.do) return;
  event.preventDefault();
  (event.target.dataset.do === "enter" ? enterLines : submit)(event.target, screen);
});

// An image's error event has no reason, so the tile is fetched again to show the server's message.
let fetchingReason = false;
$("[data-layer=tiles]").addEventListener(
  "error",
  async ({ target }) => {
    if (fetchingReason || !target.isConnected) return;
    fetchingReason = true;
    await call(target.getAttribute("href")).finally(() => (fetchingReason = false));
  },
  true,
);

// A mouse's wheel turns only up and down, and the row of attacks scrolls sideways.
$(".dock").addEventListener("wheel", ({ currentTarget, deltaX, deltaY }) => deltaX || currentTarget.scrollBy(deltaY, 0), { passive: true });

// A menu opens under its button.
for (const menu of $$(".menu")) {
  menu.addEventListener("beforetoggle", () => {
    const button = $(`[popovertarget=${menu.id}]`).getBoundingClientRect();
    menu.style.top = `${button.bottom + 6}px`;
    menu.style.left = `${Math.max(8, Math.min(button.left, innerWidth - 288))}px`;
  });
  menu.addEventListener("toggle", (event) => event.newState === "open" && $("button", menu).focus());
}

const KEYS = {
  a: "#add [data-dialog=enter]",
  n: "[data-do=next]",
  t: "[popovertarget=skip]",
  z: "[data-command=undo]",
  Z: "[data-command=redo]",
  y: "[data-command=redo]",
  "/": "[data-command=find]",
  "?": "[data-command=keys]",
  0: '.dock [data-attack=""]',
  c: ".mapped [data-command=view]",
  f: ".mapped [data-command=fit]",
  "+": ".mapped [data-command=zoom-in]",
  "=": ".mapped [data-command=zoom-in]",
  "-": ".mapped [data-command=zoom-out]",
  w: ".mapped [data-tool=wall]",
  d: ".mapped [data-tool=door]",
  o: ".mapped [data-tool=object]",
  p: ".mapped [data-tool=paint]",
};

addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  if ($("dialog[open], .menu:popover-open") || event.altKey) return;
  const key = shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const is = (name) => event.key === name;
  if (is("Escape")) return screen.mode.back?.() || screen.leave();
  if (target.matches("input:not([type=checkbox]), textarea, select") && !target.closest("dialog")) return;
  if (is("Enter") || is(" ")) {
    const picking = is("Enter") && target.matches(".card.target");
    if (target.matches(".card") && !picking) target.click();
    else if (is("Enter") && !target.closest("button, summary, a") && !event.repeat) screen.mode.enter?.();
    else return;
    return event.preventDefault();
  }
  if (((ctrlKey || metaKey) && !"zZy".includes(key)) || event.repeat) return;
  const button = /^[1-9]$/.test(key) ? $$("[data-layer=attacks] > *")[+key - 1] : KEYS[key] && $(KEYS[key]);
  if (!button) return;
  event.preventDefault();
  button.click();
});

$("#map").dataset.margin = 60;
screen.viewport = new Viewport(() => screen.mode);
screen.enter(new Select(screen));
showDice();
follow(updated);
