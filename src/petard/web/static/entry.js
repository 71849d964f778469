// Quick entry's box, and bringing the party from another table. The server reads the lines.

import { act, bringParty } from "./actions.js";
import { openDialog, part } from "./dialogs.js";
import { submitting } from "./forms.js";
import { $, $$ } from "./net.js";
import { placeEach } from "./placing.js";

const dialog = $("#dialog");
// This key saves the box's text, which is restored when the box is next opened.
const draftKey = `petard-lines-${document.body.dataset.table}`;
let chosenParty, typingTimer;

const valuesIn = (form) => ({ lines: form.elements.lines.value, party: form.elements.party.value });

async function showReadings(form) {
  clearTimeout(typingTimer);
  const values = valuesIn(form);
  const html = await part("readings", values);
  if (JSON.stringify(values) === JSON.stringify(valuesIn(form))) $("#readings", form).innerHTML = html;
}

dialog.addEventListener("filled", () => {
  const form = $("[data-do=enter]", dialog);
  if (!form) return;
  const { lines, party } = form.elements;
  lines.value = sessionStorage.getItem(draftKey) ?? "";
  party.value = chosenParty ?? party.value;
  if (lines.value) showReadings(form);
  form.oninput = ({ target }) => {
    if (target !== lines) chosenParty = party.value;
    sessionStorage.setItem(draftKey, lines.value);
    $(".error:not(li *)", form).textContent = "";
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => showReadings(form), 150);
  };
  lines.onkeydown = (event) => {
    const onEmptyLast = lines.selectionStart === lines.value.length && /\S\s*\n$/.test(lines.value);
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || onEmptyLast)) return;
    event.preventDefault();
    form.requestSubmit();
  };
});

// The server counts characters, and a text box counts an emoji as two.
function select(box, { line, start, end }) {
  const lines = box.value.split("\n");
  const before = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const place = (count) => before + [...(lines[line - 1] ?? "")].slice(0, count).join("").length;
  box.focus();
  box.setSelectionRange(place(start), place(end));
}

export function enterLines(form, screen) {
  return submitting(form, async () => {
    await showReadings(form);
    const misread = $(".misread", form);
    if (misread) {
      $(".error:not(li *)", form).textContent = "No one has been added. Fix or delete the marked lines.";
      return select(form.elements.lines, misread.dataset);
    }
    // The whole party has one name, and so is placed by one click.
    const toPlace = new Map($$("[data-mover]", form).map(({ dataset: { mover, label, size } }) => [mover, { name: mover, label, size: +size }]));
    if (!(await act("enter", valuesIn(form)))) return;
    sessionStorage.removeItem(draftKey);
    dialog.close();
    placeEach(screen, [...toPlace.values()]);
  });
}

export async function bring(screen, table) {
  const wasEmpty = !$("[data-kind=creature]");
  const { events } = await bringParty(table);
  dialog.close();
  const newcomers = events.some((each) => each.event === "brought" && each.unplaced);
  // A table that had no creatures needs foes next, so quick entry opens.
  placeEach(screen, newcomers ? [{ name: "party" }] : [], () => wasEmpty && openDialog("enter"));
}

// Offers the last party and quick entry, for as long as the table has no party.
export async function welcome() {
  const strip = $("#welcome");
  strip.hidden = Boolean($("[data-layer=party] > *"));
  if (strip.hidden || strip.dataset.asked) return;
  strip.dataset.asked = true;
  strip.innerHTML = await part("welcome");
}
