// The start page: making a table from a file, the demo or nothing.

import { submitting, valuesOf } from "./forms.js";
import { chosenGame } from "./game.js";
import { $, $$, post, toast, upload } from "./net.js";
import "./tables.js";

const main = $("main");
const isPicture = (file) => /\.(png|jpe?g|webp)$/i.test(file.name);
const hasItsGame = (file) => /\.(toml|petard)$/i.test(file.name);

async function open(making) {
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  try {
    location.assign((await (await making()).json()).page);
  } catch (error) {
    main.ariaBusy = null;
    throw error;
  }
}

// Sends a file, and asks the user for a scene or a grid size if the server needs one.
async function send(file, picture, more = {}) {
  /** @type {Record<string, any>} */
  const values = { ...valuesOf($("#options")), ...(!hasItsGame(file) && chosenGame()), ...more };
  try {
    await open(() => upload("/api/tables", { ...values, file, picture }));
  } catch (error) {
    if (error.choices) askForScene(error.choices, (pick) => send(file, picture, { ...more, pick }));
    else if (error.fields?.includes("grid") && !values.grid) await askForGrid(file, more);
    else throw error;
  }
}

function askForScene(names, then) {
  const form = $("#pick form");
  const items = names.map((name) => {
    const item = document.createElement("li");
    const onclick = () => submitting(form, () => then(name));
    item.append(Object.assign(document.createElement("button"), { type: "button", textContent: name, onclick }));
    return item;
  });
  $("ul", form).replaceChildren(...items);
  $(".error", form).textContent = "";
  $("#pick").showModal();
}

function openFiles(files) {
  if (!files.length) return;
  const [maps, pictures] = [files.filter((each) => !isPicture(each)), files.filter(isPicture)];
  const largest = +$("#files").dataset.largest;
  if (maps.length > 1) return toast("Drop one map. For a building, start with the ground floor, and then use Add, A storey, for each of the others.");
  if (pictures.length > 1) return toast("Drop one picture at a time.");
  if (files.reduce((sum, each) => sum + each.size, 0) > largest) return toast(`A map can be at most ${largest / 1e6} MB.`);
  if (maps.length) return send(maps[0], pictures[0]);
  return valuesOf($("#options")).grid ? send(pictures[0]) : askForGrid(pictures[0]);
}

async function askForGrid(file, more) {
  const [dialog, input] = [$("#grid"), $("#pixels")];
  const picture = await createImageBitmap(file).catch(() => null);
  const canvas = $("canvas", dialog);
  canvas.hidden = !picture;
  const pen = canvas.getContext("2d");
  input.oninput = () => {
    const square = canvas.width / 8;
    const scale = square / Math.max(1, +input.value);
    pen.reset();
    if (picture) pen.drawImage(picture, 0, 0, picture.width * scale, picture.height * scale);
    pen.fillStyle = "#f0a840";
    for (let at = square; at < canvas.width; at += square) {
      pen.fillRect(at, 0, 1, canvas.height);
      pen.fillRect(0, at, canvas.width, 1);
    }
  };
  input.oninput();
  $("form", dialog).onsubmit = (event) => {
    event.preventDefault();
    submitting(event.target, () => send(file, null, { ...more, grid: input.value }));
  };
  dialog.showModal();
}

$("#demo").onclick = () => open(() => post("/api/tables", { demo: true }));
$("#tower").onclick = () => open(() => post("/api/tables", { demo: "tower" }));
$("#blank").onclick = () => $("#new").showModal();
$("#new form").onsubmit = (event) => {
  event.preventDefault();
  submitting(event.target, () => open(() => post("/api/tables", { scene: valuesOf(event.target), ...chosenGame() })));
};
$("#options").onsubmit = (event) => event.preventDefault();
$("#files").onchange = ({ target }) => {
  const files = [...target.files];
  target.value = "";
  openFiles(files);
};
for (const button of $$("[data-close]")) button.onclick = () => button.closest("dialog").close();

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    $(".drop").classList.toggle("over", type === "dragover");
    if (type === "drop") openFiles([...event.dataTransfer.files]);
  });
}
addEventListener("pageshow", () => (main.ariaBusy = null));
