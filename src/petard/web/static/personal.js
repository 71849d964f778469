// A player's own screen: their sheet, the rolls that they are asked for, and their few actions.

import { submitting, valuesOf } from "./forms.js";
import { $, $$, post, sendOnce, toast } from "./net.js";
import { viewport } from "./players.js";
import { Walk } from "./walk.js";

const [asked, ownTry] = [$("#asked"), $("#own-try")];

const send = (action, values) => sendOnce((request) => post(`actions/${action}`, { ...values, request }));

let hideTimer;

function showRoll({ total, faces, passed }) {
  if (total === undefined) return;
  const note = $("#rolled");
  const verdict = { true: "You are free!", false: "It does not shift." }[passed];
  $("b", note).textContent = total;
  $("span", note).textContent = verdict ?? (faces.length > 1 ? `You rolled ${faces.join(" and ")}` : "You rolled");
  note.togglePopover(false);
  note.togglePopover(true);
  clearTimeout(hideTimer);
  hideTimer = setTimeout(() => note.togglePopover(false), 5000);
}

async function begin(action) {
  const dialog = $(`#form-${action}`);
  if (dialog) {
    $("form", dialog).reset();
    $(".error", dialog).textContent = "";
    return dialog.showModal();
  }
  try {
    showRoll(await send(action));
  } catch (error) {
    if (!error.roll) throw error;
    ownTry.innerHTML = error.roll.form;
    ownTry.dataset.trying = action;
    ownTry.showModal();
  }
}

function answerRoll(form, answer) {
  submitting(form, async () => {
    const number = +form.dataset.number;
    const rolled = await (number ? (await post("roll", { number, answer })).json() : send(ownTry.dataset.trying, { answer }));
    if (!number) ownTry.close();
    showRoll(rolled);
  });
}

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // A double tap counts once.
  if (!button || (event.detail === 2 && !button.dataset.pane)) return;
  const { action, command, pane } = button.dataset;
  if (action) begin(action);
  if (pane) $(`#${pane}`).scrollIntoView({ inline: "start" });
  if (command === "close") button.closest("dialog").close();
  if (command === "roll") answerRoll(button.form, "");
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (!form.dataset.action) return answerRoll(form, $$("input", form).map((die) => die.value).join(" "));
  submitting(form, async () => {
    await send(form.dataset.action, valuesOf(form));
    form.closest("dialog").close();
  });
});

// The GM is waiting, so this dialog reopens until the roll is answered.
asked.addEventListener("close", () => asked.firstChild && !asked.open && asked.showModal());

addEventListener("redrawn", ({ detail: changed }) => {
  if (!asked.firstChild) return asked.close();
  if (!asked.open) asked.showModal();
  if (changed["own-roll"] && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
});

const panes = new IntersectionObserver(
  (entries) => {
    for (const { target, intersectionRatio } of entries) $(`[data-pane=${target.id}]`).ariaPressed = intersectionRatio >= 0.5;
  },
  { threshold: 0.5 },
);
for (const pane of $$(".pane")) panes.observe(pane);

// A player who is looking at the map or the table is still told of a hit on their own character.
let ownHarm;
addEventListener("redrawn", () => {
  const harm = +$("#own .card")?.dataset.harm;
  const news = $$(".happened li:first-child p").slice(0, 3);
  if (harm > ownHarm && $("[data-pane=sheet]").ariaPressed !== "true" && news.length) toast(news.map((line) => line.textContent).join(" "), "plain");
  ownHarm = harm;
});

const walk = new Walk(viewport, (values) => send("move", values));
addEventListener("redrawn", ({ detail: changed }) => changed["own-card"] && walk.follow());
addEventListener("redrawn", () => walk.draw());
