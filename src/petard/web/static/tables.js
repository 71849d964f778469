// The start page's list of tables: renaming, copying, deleting and restoring.

import { submitting } from "./forms.js";
import { $, call, post, toast } from "./net.js";

const send = (id, verb, values) => post(`/api/tables/${encodeURIComponent(id)}/${verb}`, values);

async function refresh() {
  const page = new DOMParser().parseFromString(await (await call("/")).text(), "text/html");
  $("#tables").replaceWith($("#tables", page));
}

// Opens a dialog. On submit, `values` is given the pressed button and returns the request's body.
function ask(verb, id, values) {
  const dialog = $(`#${verb}`);
  $(".error", dialog).textContent = "";
  $("form", dialog).onsubmit = (event) => {
    event.preventDefault();
    submitting(event.target, async () => {
      await send(id, verb, values(event.submitter));
      dialog.close();
      await refresh();
    });
  };
  dialog.showModal();
}

const VERBS = {
  rename({ dataset: { id, title } }) {
    const input = $("#new-title");
    input.value = title;
    ask("rename", id, () => ({ title: input.value }));
    input.select();
  },

  copy: ({ dataset: { id } }) => ask("copy", id, (button) => ({ as_it_began: button.value })),

  // The row stays where it is, so that a mistake is one click from being undone.
  async delete(row) {
    row.dataset.id = (await (await send(row.dataset.id, "delete")).json()).id;
    const undo = Object.assign(document.createElement("button"), { className: "small", textContent: "Undo" });
    undo.dataset.table = "restore";
    row.classList.add("gone");
    $("a", row).removeAttribute("href");
    $(".buttons", row).replaceChildren("Deleted", undo);
    undo.focus();
  },

  async restore(row) {
    await send(row.dataset.id, "restore");
    await refresh();
    toast("The table is restored.", "plain");
  },
};

addEventListener("click", (event) => {
  const button = event.target.closest("#tables [data-table]");
  // Undo takes Delete's place, so a double click counts once.
  if (button && event.detail !== 2) VERBS[button.dataset.table](button.closest("li"));
});
