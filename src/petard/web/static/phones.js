// The GM's side of the players' phones: the switches, and the rolls that an action waits for.

import { api } from "./actions.js";
import { submitting } from "./forms.js";
import { $, post } from "./net.js";

const dialog = $("#waiting");
const rows = $("[data-layer=waiting]");
let closing;

new MutationObserver(() => {
  clearTimeout(closing);
  // One set of rolls may follow on another, and the dialog should not blink between them.
  if (!rows.firstChild) closing = setTimeout(() => dialog.close(), 60);
  else if (!dialog.open) dialog.showModal();
}).observe(rows, { childList: true });

rows.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const answer = event.submitter?.value || form.elements.answer.value;
  submitting(form, () => post(`${api}/rolls`, { who: form.dataset.who, number: +form.dataset.number, answer }));
});

rows.addEventListener("input", ({ target }) => {
  const button = target.nextElementSibling;
  button.dataset.label ??= button.textContent;
  button.textContent = target.value.trim() ? "Enter" : button.dataset.label;
});

$("#roll-for-all").onclick = (event) => event.detail === 2 || post(`${api}/rolls`);
$("#call-off").onclick = () => post(`${api}/rolls/cancel`);
dialog.oncancel = () => post(`${api}/rolls/cancel`);

addEventListener("change", async ({ target }) => {
  if (!target.closest("#switches")) return;
  await post(`${api}/switches`, { [target.name]: target.checked }).catch((error) => {
    target.checked = !target.checked;
    throw error;
  });
});
