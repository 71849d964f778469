// Applies the server's stream of changes to the page, and reconnects after a restart or sleep.

import { $, $$, sentence } from "./net.js";

const SILENCE = 13_000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Layer {
  constructor(root) {
    this.root = root;
    this.items = new Map();
  }

  replace(all) {
    const order = all.map(([key]) => key);
    const kept = new Set(order);
    const drop = [...this.items.keys()].filter((key) => !kept.has(key));
    const put = all.filter(([key, html]) => this.items.get(key)?.html !== html);
    this.change({ put, drop, order });
  }

  change({ put = [], drop = [], order }, fresh = false) {
    for (const key of drop) {
      this.items.get(key).node.remove();
      this.items.delete(key);
    }
    const parser = this.root.cloneNode();
    parser.innerHTML = put.map(([, html]) => html).join("");
    const nodes = [...parser.children];
    put.forEach(([key, html], place) => {
      const node = nodes[place];
      const old = this.items.get(key)?.node;
      if (fresh && put.length < 100) flash(node);
      if (old) succeed(old, node);
      else this.root.append(node);
      this.items.set(key, { html, node });
    });
    let next = this.root.firstElementChild;
    for (const key of order ?? []) {
      const { node } = this.items.get(key);
      if (node === next) next = node.nextElementSibling;
      else this.root.insertBefore(node, next);
    }
  }
}

function flash(node) {
  node.classList.add("fresh");
  setTimeout(() => node.classList.remove("fresh"), 1500);
}

function succeed(old, node) {
  const focused = old === document.activeElement;
  old.replaceWith(node);
  if (focused) node.focus({ preventScroll: true });
  if (old.style.translate !== node.style.translate && !calm.matches) {
    const translate = [old.style.translate, node.style.translate];
    node.animate({ translate }, { duration: 220, easing: "ease-out" });
  }
}

export function follow(updated) {
  const layers = new Map($$("[data-layer]").map((root) => [root.dataset.layer, new Layer(root)]));
  let source, timer;

  function say(state, text = "") {
    document.body.dataset.link = state;
    $("#link-state").textContent = text;
  }

  function heard() {
    say("live");
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE);
  }

  function hangUp() {
    source?.close();
    clearTimeout(timer);
  }

  async function lost() {
    hangUp();
    const signal = AbortSignal.timeout(2000);
    timer = setTimeout(connect, 1000);
    if (document.body.dataset.link !== "refused") say("offline", "Offline. Trying to reconnect…");
    // A stream cannot say why it was turned away, so ask again in a way that can.
    const response = await fetch("events", { signal }).catch(() => null);
    const reason = response?.ok ? null : await response?.json().catch(() => null);
    if (response?.ok) response.body.cancel();
    if (reason) say("refused", sentence(reason.error));
  }

  function told(apply) {
    return (event) => {
      const changed = JSON.parse(event.data);
      for (const [name, layer] of layers) apply(layer, changed[name]);
      heard();
      document.body.classList.toggle("mapped", "mapped" in $("#clock").dataset);
      document.title = `${$("#clock h1").textContent} · Petard`;
      updated(changed);
    };
  }

  function connect() {
    hangUp();
    source = new EventSource("events");
    source.addEventListener("whole", told((layer, all) => layer.replace(all ?? [])));
    source.addEventListener("changes", told((layer, change) => change && layer.change(change, true)));
    source.addEventListener("alive", heard);
    source.addEventListener("error", lost);
    timer = setTimeout(lost, SILENCE * 5);
  }

  // A browser has six connections to a server, so a tab that is out of sight gives up its own.
  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : connect()));
  addEventListener("online", connect);
  addEventListener("offline", lost);
  connect();
}
