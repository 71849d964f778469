// Sends changes to the table one at a time, and prompts for real dice.

import { $, Refusal, call, post, sendOnce, upload } from "./net.js";
import { storeys } from "./storeys.js";

export const api = `/api/tables/${encodeURIComponent(document.body.dataset.table)}`;

const CANCELLED = 410;
const MOST_FACES = 20;
/** @type {Promise<unknown>} */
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

// Records the latest revision that this page has seen. After a reconnection it may be lower.
export function noteRevision(number, replace) {
  revision = replace ? number : Math.max(revision, number);
}

// Resolves to the log's new entry, or to nothing if the GM gives up on a roll.
export const act = (action, values = {}) => enqueue(() => sendWithPrompts(action, values));
export const setPicture = (values) => enqueue(() => send(`${api}/picture`, { ...values, ...storeys.here }));
export const addMap = (values) => enqueue(() => send(`${api}/storeys`, values));
export const bringParty = (table) => enqueue(() => send(`${api}/party`, { table }));
export const step = (way) => enqueue(() => send(`${api}/${way}`, {}));

/** @type {<T>(work: () => Promise<T>) => Promise<T>} */
async function enqueue(work) {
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
  const entry = await sendOnce((name) => request(url, values, { revision: seen, request: name }));
  noteRevision(entry.number);
  return entry;
}

async function sendWithPrompts(action, values) {
  const answers = {};
  let [seen, last] = [revision, null];
  try {
    for (;;) {
      let errorText = "";
      try {
        const real = dice.asked ? { ask: dice.asked, answers } : {};
        return await send(`${api}/actions/${action}`, { ...values, ...real, players: true }, seen);
      } catch (error) {
        if (error.status === CANCELLED) return null;
        Object.assign(answers, error.answers);
        if (!(error instanceof Refusal && (error.roll || last))) throw error;
        if (error.roll) last = error.roll;
        else errorText = error.message;
        if (error.status === 409) errorText = "The table has changed. Your rolls are kept: press Enter to go on.";
      }
      const answer = await ask(last, answers[last.key] ?? "", errorText);
      if (answer === null) return null;
      answers[last.key] = answer;
      if (errorText) seen = revision;
    }
  } finally {
    $("#prompt").close();
  }
}

const facesOf = (low, high) => (high - low < MOST_FACES ? Array.from({ length: high - low + 1 }, (_, n) => `${low + n}`) : []);

function ask(roll, typed, errorText) {
  const [dialog, input] = [$("#prompt"), $("#prompt-answer")];
  const who = roll.who.replaceAll("-", " ");
  $("#prompt-who").textContent = who ? `${who} rolls` : "Roll";
  $("#prompt-dice").textContent = roll.dice;
  $("#prompt-what").textContent = `for ${roll.what}`;
  // For d8+3, a 7 could be the face or the total. So what is typed is the total, and faces are buttons.
  const totalOnly = roll.lone_die && !roll.needs_faces;
  const faces = totalOnly ? facesOf(...roll.lone_die) : [];
  if (totalOnly) $("#prompt-how").textContent = `Type the total, with the bonus in it${faces.length ? ", or click what the die shows" : ""}.`;
  else if (roll.lone_die) $("#prompt-how").textContent = "Type what the die shows, without the bonus.";
  else if (roll.needs_faces) $("#prompt-how").textContent = "Type each face, with spaces between.";
  else $("#prompt-how").textContent = "Type the faces, with spaces between, or the total.";
  $(".error", dialog).textContent = errorText;
  input.value = typed.replace(/^=/, "");
  if (!dialog.open) dialog.showModal();
  input.focus();
  input.select();
  return new Promise((resolve) => {
    const button = (word) =>
      Object.assign(document.createElement("button"), { type: "button", textContent: word, onclick: (event) => event.detail === 2 || resolve(word) });
    $("#prompt-faces").replaceChildren(...faces.map(button));
    $("#prompt-verdicts").replaceChildren(...roll.verdicts.map(button));
    $("#prompt-skip").onclick = (event) => event.detail === 2 || resolve("");
    dialog.onclose = () => dialog.open || resolve(null);
    $("form", dialog).onsubmit = (event) => {
      event.preventDefault();
      const text = input.value.trim();
      // An answer that is offered again, and left as it is, keeps its meaning.
      if (text) resolve(totalOnly && text !== typed ? text.replace(/^=?/, "=") : text);
    };
  });
}
