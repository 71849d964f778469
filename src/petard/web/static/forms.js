// Reads a form's values as the API takes them, and shows refusals in the form. Only what the user changed is sent.

import { $, $$ } from "./net.js";

const pieces = (text, gap) => text.split(gap).map((each) => each.trim()).filter(Boolean);

function initialValue(input) {
  if ("usual" in input.dataset) return input.dataset.usual;
  if (input.type === "checkbox") return String(input.defaultChecked);
  return input.defaultValue;
}

function pairs(text) {
  return Object.fromEntries(
    pieces(text, "\n").map((line) => {
      const [key, ...value] = line.split("=");
      return [key.trim(), value.join("=").trim()];
    }),
  );
}

const READERS = {
  check: (input) => input.checked,
  names: (input) => (input.type === "checkbox" ? [input.value] : pieces(input.value, ",")),
  ticks: (input) => $$(":checked", input.closest(".chips")).map((each) => each.value),
  points: (input) => pieces(input.value.replace(/\s*,\s*/g, ","), /[\s;]+/),
  rows: (input) => pieces(input.value, "\n"),
  pairs: (input) => pairs(input.value),
  file: (input) => input.files[0],
};

/** @returns {Record<string, any>} */
export function valuesOf(form) {
  const values = {};
  for (const input of $$("[name]:enabled:not([data-switch])", form)) {
    const now = input.type === "checkbox" ? String(input.checked) : input.value;
    if (now === initialValue(input) && !(now && "always" in input.dataset)) continue;
    const value = READERS[input.dataset.as]?.(input) ?? input.value;
    const [, name, key] = input.name.match(/^([^.]*)(?:\.(.*))?$/);
    if (key) values[name] = { ...values[name], [key]: value };
    else if (input.dataset.as === "pairs") values[name] = { ...values[name], ...value };
    else if (input.dataset.as === "names") values[name] = [...(values[name] ?? []), ...value];
    else values[name] = value;
  }
  return values;
}

// Returns the input for a field's dotted path, or else for the nearest table that holds the field.
function inputFor(form, field) {
  if (!field) return undefined;
  const named = (input) => [field, `values.${field}`].includes(input.name) && input.labels.length;
  return $$("[name][id]:enabled", form).find(named) ?? inputFor(form, field.split(".").slice(0, -1).join("."));
}

// Marks the inputs that a refusal is about, clearing older marks. Returns the text to show.
export function markFaults(form, { message = "", fields = [], reason = "" } = {}) {
  for (const input of $$("[aria-invalid]", form)) input.ariaInvalid = null;
  const inputs = fields.map((field) => inputFor(form, field));
  for (const input of inputs.filter(Boolean)) {
    input.ariaInvalid = "true";
    input.closest("details")?.setAttribute("open", "");
  }
  const exact = reason && [fields[0], `values.${fields[0]}`].includes(inputs[0]?.name);
  return exact ? `${inputs[0].labels[0].textContent}: ${reason}` : message;
}

// Runs a form's work unless it is already running. A refusal is shown in the form, which keeps its values.
export async function submitting(form, work) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const error = $(".error", form);
  error.textContent = markFaults(form);
  try {
    await work();
  } catch (refusal) {
    if (!("status" in refusal)) throw refusal;
    error.textContent = markFaults(form, refusal);
    $("[aria-invalid]", form)?.focus();
  } finally {
    form.ariaBusy = null;
  }
}

// Names that are required may be ticked or typed.
addEventListener("change", ({ target }) => {
  const typed = target.closest(".chips")?.querySelector("[data-or-ticked]");
  if (typed) typed.required = !$(":checked", typed.parentElement);
});

addEventListener("change", ({ target }) => {
  if (!("switch" in target.dataset)) return;
  for (const part of $$("[data-case]", target.form)) {
    part[part.matches("fieldset") ? "disabled" : "hidden"] = part.dataset.case !== target.value;
  }
});
