// Find: the server knows the things and the actions, and the page knows its own menus and tools.

import { part } from "./dialogs.js";
import { $, $$ } from "./net.js";

// Returns a row for each of the page's own menu items and tools that has all the words.
function commandsFor(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const mapped = document.body.matches(".mapped");
  const rows = [];
  for (const item of words.length ? $$(".menu :is(button, a), .tools [data-tool], .bar [data-dialog]") : []) {
    if (item.matches("[data-command=find], [data-command=review]") || (!mapped && item.matches(".map-only, [data-tool]"))) continue;
    const [name, place] = [item.ariaLabel ?? item.textContent, placeOf(item)];
    if (!words.every((word) => `${place} ${name}`.toLowerCase().includes(word))) continue;
    const row = element("button", { className: "row", onclick: () => ($("#finder").close(), item.click()) });
    row.append(element("span", { className: "name", textContent: name }), element("small", { textContent: place }));
    rows.push(row);
  }
  return rows;
}

const element = (tag, values) => Object.assign(document.createElement(tag), values);

// Returns the heading that a menu item is under, or else the name of its menu or toolbar.
function placeOf(item) {
  let above = item;
  while (above && !above.matches("h3")) above = above.previousElementSibling;
  const holder = item.parentElement;
  return above?.textContent ?? holder.ariaLabel ?? $(`[popovertarget="${holder.id}"]`)?.textContent ?? "";
}

function showFound(html, text) {
  const [found, commands] = [$("#found"), commandsFor(text)];
  found.innerHTML = html;
  if (!commands.length) return;
  $(".nothing", found)?.remove();
  found.append(element("h3", { textContent: "Menus and tools" }), ...commands);
}

export function find() {
  const [dialog, input] = [$("#finder"), $("#finder input")];
  let searched;
  const search = () => {
    const text = input.value;
    searched = part("find", { text }).then((html) => text === input.value && showFound(html, text));
  };
  input.value = "";
  $("#found").replaceChildren();
  input.oninput = search;
  dialog.onkeydown = async (event) => {
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!way && !(event.key === "Enter" && event.target === input)) return;
    event.preventDefault();
    await searched;
    const stops = [input, ...dialog.querySelectorAll("button")];
    if (way) stops.at((stops.indexOf(event.target) + way) % stops.length).focus();
    else stops[1]?.click();
  };
  dialog.showModal();
  search();
}
