// The start page's choice of game, which this browser remembers for the next table.

import { $, $$ } from "./net.js";

const [CHOICE, OWN] = ["petard-game", "petard-preset"];
const own = $("#own-game");

// Returns the choice as the API takes it.
export function chosenGame() {
  const { value } = $("#game :checked");
  if (own.checked) return { game: value, preset: JSON.parse(localStorage.getItem(OWN)).text };
  return value === "mixed" ? {} : { game: value };
}

function show() {
  const name = JSON.parse(localStorage.getItem(OWN))?.name;
  own.closest("label").hidden = !name;
  own.value = own.nextElementSibling.textContent = name ?? "";
  const chosen = $$("#game [type=radio]").find((each) => each.value === localStorage.getItem(CHOICE));
  if (chosen) chosen.checked = true;
}

$("#game").onchange = async ({ target }) => {
  const [file] = target.files ?? [];
  if (file) {
    localStorage.setItem(OWN, JSON.stringify({ name: file.name, text: await file.text() }));
    target.value = ""; // So that the same file can be chosen again once it is edited.
  }
  localStorage.setItem(CHOICE, file?.name ?? $("#game :checked").value);
  show();
};
show();
