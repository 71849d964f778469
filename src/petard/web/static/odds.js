// The odds page. The question lives in the address, so any answer can be bookmarked.

import { valuesOf } from "./forms.js";
import { $, call, post, toast } from "./net.js";

const [form, answer] = [$("#question"), $("#answer")];
const { name, ruling } = form.dataset;
const picker = $("#spreadsheet");
// A spreadsheet's text goes in the address too, and the server limits an address's length.
const LARGEST_SPREADSHEET = 10_000;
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

// Puts the chosen file's name in its field. In a list it replaces the outermost place.
async function useSpreadsheet() {
  const [file] = picker.files;
  const { key } = picker.dataset;
  if (file.size > LARGEST_SPREADSHEET) return toast(`That file is over ${LARGEST_SPREADSHEET / 1000} kB. Keep only the rows to compare, or use the command line.`);
  form.elements[`${key}_csv`].value = await file.text();
  const inner = ["layers", "structures"].includes(key) ? form.elements[key].value.split(",").slice(1) : [];
  form.elements[key].value = [file.name.replaceAll(",", " "), ...inner].join(",");
  await ask();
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
form.onclick = ({ target }) => {
  if (!target.dataset.choose) return;
  picker.dataset.key = target.dataset.choose;
  picker.value = "";
  picker.click();
};
picker.onchange = useSpreadsheet;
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
