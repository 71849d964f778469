// The odds page. The question lives in the address, so any answer can be bookmarked.

import { valuesOf } from "./forms.js";
import { $, call, post } from "./net.js";

const [form, answer] = [$("#question"), $("#answer")];
const { name, ruling } = form.dataset;
let asking;

function linkToCsv() {
  $("#csv").href = `${name}/csv?${new URLSearchParams(valuesOf(form))}`;
}

async function ask() {
  const query = new URLSearchParams(valuesOf(form));
  history.replaceState(null, "", `?${query}`);
  linkToCsv();
  if (answer.clientWidth < 600) query.set("narrow", "yes");
  asking?.abort();
  const { signal } = (asking = new AbortController());
  answer.ariaBusy = "true";
  try {
    answer.innerHTML = await (await call(`${name}/answer?${query}`, { signal })).text();
  } finally {
    if (!signal.aborted) answer.ariaBusy = null;
  }
}

async function rollOnce() {
  const known = JSON.parse(ruling);
  const values = Object.entries(valuesOf(form)).filter(([key, value]) => known.includes(key) && value !== "");
  const { lines } = await (await post(`/api/rulings/${name}`, Object.fromEntries(values))).json();
  const told = lines.map(({ text, tone }) => Object.assign(document.createElement("p"), { textContent: text, className: tone }));
  $("#rolled").replaceChildren(...told);
}

form.onsubmit = async (event) => {
  event.preventDefault();
  await ask();
  if (answer.offsetTop > form.offsetTop) answer.scrollIntoView();
};
form.onchange = (event) => event.target.matches("[type=checkbox], select") && ask();
answer.onclick = ({ target }) => {
  if (!target.dataset.figure) return;
  form.elements.figure.value = target.dataset.figure;
  ask();
};
// The file is for the question in the form, even if that has not been worked out yet.
form.oninput = linkToCsv;
$("#csv").onclick = ask;
$("#once").onclick = rollOnce;
ask();
