// The line to the server: settings go both ways, and blocks come back (see app/channel.py).
import { asText, same } from "./values.js";

const SYNC_DELAY = 60; // ms, so that a drag sends a few messages and not one for each step

export class Connection extends EventTarget {
  open = false;
  lost = false;
  #model = null;
  #onServer = {};
  #timer = null;

  constructor(lab) {
    super();
    this.lab = lab;
    lab.addEventListener("change", () => (this.#timer ??= setTimeout(() => this.#sync(), SYNC_DELAY)));
  }

  attach(model) {
    this.#model = model;
    this.open = true;
    model.on("msg:custom", (text) => this.#hear(JSON.parse(text)));
    model.document.on_event("connection_lost", () => {
      this.open = false;
      this.markLost(true);
    });
    // A page starts from its own address. A card starts from what Python holds.
    if (this.lab.config.page) this.#sync();
    else {
      this.#onServer = this.lab.state;
      this.send({ hello: 1 });
    }
    this.lab.root.dataset.connected = "";
    this.dispatchEvent(new Event("heard"));
    this.markLost(false);
    this.lab.render();
  }

  send(message) {
    if (this.open) this.#model.send_msg(JSON.stringify(message));
  }

  markLost(lost) {
    if (lost === this.lost) return;
    this.lost = lost;
    this.lab.root.toggleAttribute("data-connected", !lost);
    this.lab.render();
    if (lost) this.dispatchEvent(new Event("lost"));
  }

  #sync() {
    this.#timer = null;
    if (!this.open) return;
    const isNew = ([name, value]) => !(name in this.#onServer) || !same(value, this.#onServer[name]);
    const changed = Object.entries(this.lab.state).filter(isNew);
    this.#onServer = this.lab.state;
    if (changed.length) this.send({ settings: Object.fromEntries(changed.map(([name, value]) => [name, asText(value)])) });
  }

  #hear(message) {
    this.dispatchEvent(new Event("heard"));
    this.markLost(false);
    if (message.key) this.lab.store.receive(message);
    if (message.settings) {
      this.#onServer = { ...this.#onServer, ...message.settings };
      this.lab.set(message.settings);
    }
  }
}
