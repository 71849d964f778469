// The GM's dialogs: forms from the server, sharing and exports.

import { act, addMap, api } from "./actions.js";
import { submitting, valuesOf } from "./forms.js";
import { $, call, post, toast } from "./net.js";
import { placeNew } from "./placing.js";
import { storeys } from "./storeys.js";

// Resolves to the HTML of a panel or a dialog.
export const part = async (name, given) => (await post(`parts/${name}`, { ...storeys.here, ...given })).text();

export async function openDialog(name, given) {
  const [dialog, html] = [$("#dialog"), await part(name, given)];
  dialog.close();
  dialog.innerHTML = html;
  dialog.showModal();
  ($("[autofocus]", dialog) ?? $("input, select, textarea, .primary", dialog))?.focus();
  dialog.dispatchEvent(new Event("filled"));
}

async function addStorey(form) {
  const [values, storey] = [valuesOf(form), +form.elements.where.value];
  if (values.file || values.picture) await addMap({ ...values, storey });
  else await act("add", { scene: { storeys: { [storey]: {} } } });
  form.closest("dialog").close();
  storeys.expect(storey);
}

export function submit(form, screen) {
  if (form.dataset.do === "storey") return submitting(form, () => addStorey(form));
  const dialog = form.closest("dialog");
  const values = { ...JSON.parse(form.dataset.with), ...valuesOf(form) };
  if (form.dataset.do === "set" && !values.values) return dialog.close();
  return submitting(form, async () => {
    const entry = await act(form.dataset.do, values);
    if (!entry) return;
    dialog.close();
    if ("places" in form.dataset) placeNew(screen, values, entry);
  });
}

export async function download(ending) {
  const name = encodeURIComponent(document.body.dataset.table);
  toast("Exporting…", "plain");
  const response = await call(`${api}/export/${name}${ending}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  toast(`Saved ${link.download}. ${decodeURIComponent(response.headers.get("Petard-Notes"))}`, "plain");
}

export async function renew(url, whose) {
  await post(url, whose);
  await openDialog("share", whose);
  toast("The old link no longer works.", "plain");
}

export async function copy() {
  const link = $(".share input");
  link.select();
  // A page served over plain HTTP on a home network has no clipboard, so the link is also selected.
  await navigator.clipboard?.writeText(link.value).then(() => toast("Copied.", "plain"));
}
