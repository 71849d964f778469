// Asks the server what an aim would catch. While the pointer moves it gets quick previews, one at a
// time; when the pointer stops it gets a full one, which adds the creatures' odds and the
// odds of the whole chain. If the odds were sampled, a more precise preview follows.

import { Refusal, post, buttonReleased } from "./net.js";

const STILL_MS = 110;

export class Previewer {
  // "idle"; "busy", with a quick request in flight; or "behind", if the aim has moved since that was sent.
  #state = "idle";
  #fullTimer;
  #fullRequest;
  #lastSent = 0;
  #lastShown = 0;
  #latest;

  // `aim()` returns the attack's values, or null if nothing is aimed at. `show` draws a preview.
  constructor(aim, show) {
    this.aim = aim;
    this.show = show;
  }

  // Stops asking, and ignores the answers that are still on their way.
  cancel() {
    this.#cancelFull();
    this.#lastShown = this.#lastSent;
    if (this.#state === "behind") this.#state = "busy";
  }

  // The table has changed, so the preview that is showing may no longer hold.
  forget() {
    this.#latest = undefined;
  }

  full() {
    if (!this.aim()) {
      this.cancel();
      this.forget();
      return this.show({});
    }
    this.#cancelFull();
    // A quick preview sent after this one would take its place, and has no creatures' odds.
    if (this.#state === "behind") this.#state = "busy";
    this.#fullRequest = new AbortController();
    return this.#refined(this.#fullRequest.signal);
  }

  async #refined(signal) {
    const preview = await this.#request("preview", signal);
    if (preview.rough && !signal.aborted) this.#request("preview?fine", signal);
    return preview;
  }

  async quick() {
    this.#cancelFull();
    this.#fullTimer = setTimeout(() => this.full(), STILL_MS);
    if (this.#state !== "idle") {
      this.#state = "behind";
      return;
    }
    try {
      while (this.#state !== "busy" && this.aim()) {
        this.#state = "busy";
        await this.#request("preview?quick");
      }
    } finally {
      this.#state = "idle";
    }
  }

  // Resolves to a preview of the aim as it is now, asking only if none is showing.
  async current() {
    return this.#latest?.key === JSON.stringify(this.aim()) ? this.#latest : this.#request("preview?quick");
  }

  #cancelFull() {
    clearTimeout(this.#fullTimer);
    this.#fullRequest?.abort();
  }

  async #request(url, signal) {
    const [values, number] = [this.aim(), ++this.#lastSent];
    let preview;
    try {
      preview = await (await post(url, values, { signal })).json();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      preview = { refusal: error };
    }
    preview.key = JSON.stringify(values);
    await buttonReleased;
    if (number > this.#lastShown) {
      this.#lastShown = number;
      this.#latest = preview;
      this.show(preview);
    }
    return preview;
  }
}
