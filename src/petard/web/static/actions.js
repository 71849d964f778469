// Changing the table: one action at a time, each counted once, with prompts for real dice.

import { $, Refusal, call, once, post, upload } from "./net.js";
import { storeys } from "./storeys.js";

export const api = `/api/tables/${encodeURIComponent(document.body.dataset.table)}`;

const CALLED_OFF = 410;
let queue = Promise.resolve();
let revision = 0;

export const dice = {
  get asked() {
    return localStorage.getItem("petard-dice") ?? "";
  },
  set asked(whose) {
    localStorage.setItem("petard-dice", whose);
  },
};

export function saw(number, afresh) {
  revision = afresh ? number : Math.max(revision, number);
}

// Resolves to the log's new entry, or to nothing if the GM gives up on a roll.
export const act = (action, values = {}) => inTurn(() => rolled(action, values));
export const setPicture = (values) => inTurn(() => send(`${api}/picture`, { ...values, ...storeys.here }));
export const addMap = (values) => inTurn(() => send(`${api}/storeys`, values));
export const bringParty = (table) => inTurn(() => send(`${api}/party`, { table }));
export const step = (way) => inTurn(() => send(`${api}/${way}`, {}));

async function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

function request(url, values, retry) {
  if (values.scene?.name?.endsWith?.(".petard")) return upload(`${api}/party`, { file: values.scene, ...retry });
  if (values.scene instanceof File) {
    const headers = { "Content-Type": "application/toml" };
    return call(`${url}?${new URLSearchParams(retry)}`, { method: "POST", body: values.scene, headers });
  }
  if ((values.file ?? values.picture) instanceof File) return upload(url, { ...values, ...retry });
  return post(url, { ...values, ...retry }, { priority: "high" });
}

async function send(url, values, seen = revision) {
  const entry = await once((name) => request(url, values, { revision: seen, request: name }));
  saw(entry.number);
  return entry;
}

async function rolled(action, values) {
  const answers = {};
  let [seen, last] = [revision, null];
  try {
    for (;;) {
      let trouble = "";
      try {
        const real = dice.asked ? { ask: dice.asked, answers } : {};
        return await send(`${api}/actions/${action}`, { ...values, ...real, players: true }, seen);
      } catch (error) {
        if (error.status === CALLED_OFF) return null;
        Object.assign(answers, error.answers);
        if (!(error instanceof Refusal && (error.roll || last))) throw error;
        if (error.roll) last = error.roll;
        else trouble = error.message;
        if (error.status === 409) trouble = "The table has changed. Your rolls are kept: press Enter to go on.";
      }
      const answer = await ask(last, answers[last.key] ?? "", trouble);
      if (answer === null) return null;
      answers[last.key] = answer;
      if (trouble) seen = revision;
    }
  } finally {
    $("#prompt").close();
  }
}

function ask(roll, typed, trouble) {
  const [dialog, input] = [$("#prompt"), $("#prompt-answer")];
  const who = roll.who.replaceAll("-", " ");
  $("#prompt-who").textContent = who ? `${who} rolls` : "Roll";
  $("#prompt-dice").textContent = roll.dice;
  $("#prompt-what").textContent = `for ${roll.what}`;
  $("#prompt-how").textContent = roll.needs_faces
    ? "Type each face, with spaces between."
    : "Type the faces, with spaces between, or the total.";
  $(".error", dialog).textContent = trouble;
  input.value = typed;
  if (!dialog.open) dialog.showModal();
  input.focus();
  input.select();
  return new Promise((resolve) => {
    const verdicts = roll.verdicts.map((word) =>
      Object.assign(document.createElement("button"), { type: "button", textContent: word, onclick: () => resolve(word) }),
    );
    $("#prompt-verdicts").replaceChildren(...verdicts);
    $("#prompt-skip").onclick = (event) => event.detail === 2 || resolve("");
    dialog.onclose = () => dialog.open || resolve(null);
    $("form", dialog).onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) resolve(input.value);
    };
  });
}
