// One widget: holds the state, and on every change and every arrival shows the frames for the state as it is now.
import { bindActions } from "./actions.js";
import { announceResults } from "./announcer.js";
import { unpack } from "./blocks.js";
import { Connection } from "./connection.js";
import { bindControls, showControls } from "./controls.js";
import { Part, isShowing } from "./part.js";
import { flagsOf, holds, settled } from "./state.js";
import { Store, keysAround, locate } from "./store.js";

const NO_SERVER = "These settings need the server, which is out of reach.";

export class Lab extends EventTarget {
  #parts = new Map();
  #fetches = [];
  #prefetch = null;

  constructor(root, config, blocks, state) {
    super();
    Object.assign(this, { root, config, state: settled(config, state) });
    this.connection = config.served ? new Connection(this) : null;
    this.store = new Store(blocks, this.connection, () => this.render());
    bindControls(this);
    bindActions(this);
    announceResults(this);
    unpack(config.figures).then((figures) => {
      this.figures = figures;
      this.render();
    });
    this.render();
  }

  set(changes) {
    this.state = settled(this.config, { ...this.state, ...changes });
    this.dispatchEvent(new Event("change"));
    this.render();
  }

  partOf(element) {
    const owner = element.closest("[data-part]");
    if (!this.#parts.has(owner)) this.#parts.set(owner, new Part(this, owner));
    return this.#parts.get(owner);
  }

  plotAt(host) {
    return this.partOf(host).plots.get(host);
  }

  /** The present frame of a part that has no place on the page, or undefined if it cannot be had. */
  fetch(name) {
    return new Promise((resolve) => {
      this.#fetches.push({ ...locate(this.config, name, this.state), resolve });
      this.render();
    });
  }

  render() {
    this.flags = flagsOf(this.config, this.state);
    if (this.connection?.lost) this.flags.add("lost");
    this.#finishFetches();
    this.#showMarkup();
    showControls(this);
    const parts = [...this.root.querySelectorAll("[data-part]")].filter(isShowing).map((each) => this.partOf(each));
    const needed = [...parts.map((part) => this.#showPart(part)), ...this.#fetches.map(({ key }) => key)];
    const want = () => this.store.want(needed, parts.flatMap(({ name }) => keysAround(this.config, name, this.state)));
    // When all is on screen, looking ahead can wait until it has been painted.
    clearTimeout(this.#prefetch);
    if (needed.some((key) => !this.store.get(key))) want();
    else this.#prefetch = setTimeout(want, 20);
    this.dispatchEvent(new Event("render"));
  }

  /** Markup in a template costs nothing, and gives nothing away, until its condition first holds. */
  #showMarkup() {
    const { root, state, flags } = this;
    const isDue = (template) => holds(template.dataset.when, flags);
    for (let due; (due = [...root.querySelectorAll("template[data-when]")].filter(isDue)).length; ) {
      for (const template of due) {
        for (const child of template.content.children) {
          child.dataset.when = `${template.dataset.when} ${child.dataset.when ?? ""}`.trim();
        }
        template.replaceWith(template.content);
      }
    }
    for (const element of root.querySelectorAll("[data-when]:not(template)")) {
      element.toggleAttribute("hidden", !holds(element.dataset.when, flags));
    }
    if (root.dataset.view !== state.view) root.dataset.view = state.view;
    if (root.dataset.theme !== state.theme) {
      root.dataset.theme = state.theme;
      for (const part of this.#parts.values()) part.plots.forEach((plot) => plot.restyle());
    }
  }

  #showPart(part) {
    const { key, frame } = locate(this.config, part.name, this.state);
    const { block, error } = this.store.get(key) ?? {};
    if (block && this.figures) part.show(block.frame(frame));
    else if (error || (!block && this.flags.has("lost"))) part.fail(error ?? NO_SERVER);
    else part.wait(this.store.progress.get(key));
    return key;
  }

  #finishFetches() {
    this.#fetches = this.#fetches.filter(({ key, frame, resolve }) => {
      const entry = this.store.get(key);
      if (!entry && !this.flags.has("lost")) return true;
      resolve(entry?.block?.frame(frame));
      this.store.forget(key);
    });
    if (this.#fetches.length) this.flags.add("fetching");
  }
}
