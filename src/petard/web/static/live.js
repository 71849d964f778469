// Applies the server's stream of changes to the page, and reconnects after a restart or sleep.

import { reducedMotion, showHits } from "./effects.js";
import { arrangeLabels } from "./labels.js";
import { $, $$, sentence } from "./net.js";
import { storeys } from "./storeys.js";

const SILENCE_MS = 13_000;

// Returns a layer's pieces, as a map of key to HTML, after a change to them.
function patched(pieces = new Map(), { put = [], drop = [], order }) {
  for (const key of drop) pieces.delete(key);
  for (const [key, html] of put) pieces.set(key, html);
  return order ? new Map(order.map((key) => [key, pieces.get(key)])) : pieces;
}

class Layer {
  constructor(root) {
    this.root = root;
    this.items = new Map();
    this.swaps = []; // The pieces that the last change put in, each with the one that it replaced.
    this.name = root.dataset.layer ?? root.dataset.nearby;
    this.onMap = Boolean(root.closest(".world"));
  }

  // The server's name for what this layer should hold. On the map, that depends on the storey.
  get source() {
    const storey = this.onMap ? storeys.beside(+this.root.dataset.steps || 0) : 0;
    return storey === 0 ? this.name : `${this.name}@${storey}`;
  }

  // Brings the layer up to date, and returns what changed. With no `changes`, every piece is compared.
  update(known, changes) {
    this.swaps = [];
    const [was, source] = [this.shows, (this.shows = this.source)];
    if (changes && was === source) {
      if (changes[source]) this.change(changes[source], true);
      return changes[source];
    }
    const all = [...(known.get(source) ?? [])];
    this.replace(all);
    return all;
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
      if (fresh) this.swaps.push({ old, node });
      if (old) replaceNode(old, node);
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

function replaceNode(old, node) {
  const focused = old === document.activeElement;
  old.replaceWith(node);
  if (focused) node.focus({ preventScroll: true });
  if (old.style.translate !== node.style.translate && !reducedMotion.matches) {
    const translate = [old.style.translate, node.style.translate];
    node.animate({ translate }, { duration: 220, easing: "ease-out" }).onfinish = arrangeLabels;
  }
}

// Keeps the page in step with the server, and calls `updated` with the layers that each change touched.
export function follow(updated) {
  const layers = $$("[data-layer], [data-nearby]").map((root) => new Layer(root));
  let known = new Map();
  let source, timer;

  function show(changes) {
    const changed = {};
    const update = (layer) => (changed[layer.root.dataset.layer] = layer.update(known, changes));
    layers.filter((layer) => !layer.onMap).forEach(update);
    storeys.updateShown();
    layers.filter((layer) => layer.onMap).forEach(update);
    document.body.classList.toggle("mapped", "mapped" in $("#clock").dataset);
    document.title = `${$("#clock h1").textContent} · Petard`;
    updated(changed);
    showHits(Object.fromEntries(layers.map((layer) => [layer.root.dataset.layer, layer.swaps])));
  }

  function showConnection(state, text = "") {
    document.body.dataset.link = state;
    $("#link-state").textContent = text;
  }

  function onMessage() {
    showConnection("live");
    clearTimeout(timer);
    timer = setTimeout(onConnectionLost, SILENCE_MS);
  }

  function disconnect() {
    source?.close();
    clearTimeout(timer);
  }

  async function onConnectionLost() {
    disconnect();
    const signal = AbortSignal.timeout(2000);
    timer = setTimeout(connect, 1000);
    if (document.body.dataset.link !== "refused") showConnection("offline", "Offline. Trying to reconnect…");
    // An EventSource gives no reason for a failure, so an ordinary request is made to get it.
    const response = await fetch("events", { signal }).catch(() => null);
    const reason = response?.ok ? null : await response?.json().catch(() => null);
    if (response?.ok) response.body.cancel();
    if (reason) showConnection("refused", sentence(reason.error));
  }

  function onWholeScreen(event) {
    known = new Map(Object.entries(JSON.parse(event.data)).map(([name, pieces]) => [name, new Map(pieces)]));
    onMessage();
    show();
  }

  function onChanges(event) {
    const changes = JSON.parse(event.data);
    for (const [name, change] of Object.entries(changes)) known.set(name, patched(known.get(name), change));
    onMessage();
    show(changes);
  }

  function connect() {
    disconnect();
    source = new EventSource("events");
    source.addEventListener("whole", onWholeScreen);
    source.addEventListener("changes", onChanges);
    source.addEventListener("alive", onMessage);
    source.addEventListener("error", onConnectionLost);
    timer = setTimeout(onConnectionLost, SILENCE_MS * 5);
  }

  // A browser has six connections to a server, so a hidden tab closes its stream.
  document.addEventListener("visibilitychange", () => (document.hidden ? disconnect() : connect()));
  storeys.changed = () => show({});
  addEventListener("online", connect);
  addEventListener("offline", onConnectionLost);
  connect();
}
