// Calls the server, and tells the user when a call fails.

/** @type {(selector: string, root?: ParentNode) => any} */
export const $ = (selector, root = document) => root.querySelector(selector);
/** @type {(selector: string, root?: ParentNode) => any[]} */
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{ error: string, roll?: any, answers?: object, fields?: string[], reason?: string, choices?: string[] }} reply
   */
  constructor(status, { error, roll, answers, fields = [], reason, choices }) {
    super(sentence(error));
    this.status = status;
    this.roll = roll;
    this.answers = answers;
    this.fields = fields;
    this.reason = reason;
    this.choices = choices;
  }
}

export async function call(url, options = {}) {
  let response;
  try {
    response = await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, { error: "Petard is not answering. Is it still running?" });
  }
  if (response.ok) return response;
  const error = response.status === 413 ? "that file is too large." : "something went wrong.";
  throw new Refusal(response.status, await response.json().catch(() => ({ error })));
}

export function post(url, body = {}, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return call(url, { method: "POST", headers, body: JSON.stringify(body), ...options });
}

const TRIES = 3;

// Makes a call that changes the table, and retries if no answer comes. Every try has the same request
// id, so the server runs it only once.
export async function sendOnce(send) {
  // randomUUID needs HTTPS, which a laptop on a home network lacks.
  const request = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let tries = 1; ; tries++) {
    try {
      return await (await send(request)).json();
    } catch (error) {
      if (error.status !== 0 || tries === TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, 400 * tries));
    }
  }
}

export function upload(url, values) {
  const body = new FormData();
  for (const [key, value] of Object.entries(values)) if (value != null) body.append(key, value);
  return call(url, { method: "POST", body });
}

// A button that is redrawn while it is held down loses its click, so redrawing awaits this.
export let buttonReleased;

addEventListener("pointerdown", (event) => {
  if (event.button || !event.target.closest?.("#panel button")) return;
  buttonReleased = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
  });
});

let hideTimer;

export function toast(text, tone = "grave") {
  const note = $("#toast");
  note.textContent = text;
  note.className = tone;
  note.togglePopover(false);
  note.togglePopover(true);
  clearTimeout(hideTimer);
  hideTimer = setTimeout(() => note.togglePopover(false), 3000 + 50 * text.length);
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) toast(event.reason.message);
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
