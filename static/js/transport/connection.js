// The line to Python: settings go both ways, and blocks come back (see app/server/channel.py).
import { withChanges } from "../state/rules.js";
import { asText, readValues, same } from "../state/values.js";

/** @typedef {import("./http.js").HttpFetcher} HttpFetcher */

const SYNC_DELAY = 60; // ms, so that a drag sends a few messages and not one for each step

export class Connection extends EventTarget {
  open = false;
  lost = false;
  /** @type {Port | undefined} */
  #port;
  /** @type {HttpFetcher | undefined} */
  #fetcher;
  /** @type {State} */
  #inPython = {};
  #timer = 0;

  /** @param {Widget} widget */
  constructor(widget) {
    super();
    this.widget = widget;
    widget.addEventListener("change", () => {
      this.#timer ||= setTimeout(() => this.#sync(), SYNC_DELAY);
    });
  }

  /** @param {HttpFetcher} fetcher It brings blocks until there is a port. */
  startWith(fetcher) {
    this.#fetcher = fetcher;
    this.open = true;
    this.widget.render();
  }

  /** @param {Port} port */
  attach(port) {
    this.#port = port;
    this.open = true;
    port.onMessage((text) => this.#hear(JSON.parse(text)));
    port.onClose(() => {
      this.open = false;
      this.markLost(true);
    });
    // A page starts from its own address. A card starts from what Python holds.
    if (this.widget.config.host === "card") {
      this.#inPython = this.widget.state;
      this.send({ hello: 1 });
    } else this.#sync();
    if (this.#fetcher) this.send({ ask: this.#fetcher.finish() });
    this.widget.root.dataset.connected = "";
    this.#hear({});
    this.widget.render();
  }

  /** @param {object} message */
  send(message) {
    if (!this.#port) this.#fetcher?.send(message);
    else if (this.open) this.#port.send(JSON.stringify(message));
  }

  /** @param {boolean} lost */
  markLost(lost) {
    if (lost === this.lost) return;
    this.lost = lost;
    this.widget.root.toggleAttribute("data-connected", !lost);
    this.widget.render();
    if (lost) this.dispatchEvent(new Event("lost"));
  }

  #sync() {
    this.#timer = 0;
    if (!this.#port || !this.open) return;
    const { state } = this.widget;
    const changed = Object.keys(state).filter(
      (name) => !(name in this.#inPython) || !same(state[name], this.#inPython[name]),
    );
    this.#inPython = state;
    if (changed.length) this.send({ settings: Object.fromEntries(changed.map((name) => [name, asText(state[name])])) });
  }

  /** @param {any} message */
  #hear(message) {
    this.dispatchEvent(new Event("heard"));
    this.markLost(false);
    if (message.key) this.widget.store.receive(message);
    if (message.settings) {
      const values = readValues(this.widget.config, message.settings);
      this.#inPython = { ...this.#inPython, ...values };
      // Python has applied the rules, but it does not know what a card's own view calls for.
      this.widget.replace(withChanges(this.widget.config, { ...this.widget.state, ...values }, {}));
    }
  }
}
