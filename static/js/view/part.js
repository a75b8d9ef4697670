// A part of the page that shows frames: its text, its markup and its plots change together.
import { holds, visibleFrame } from "../state/flags.js";
import { PLOTS } from "../transport/keys.js";
import { all, isShowing, one, write } from "./dom.js";
import { extensions } from "./extensions.js";
import { Plot } from "./plot.js";

export class Part {
  /** @type {Map<HTMLElement, Plot>} */
  plots = new Map();
  /** How far the scenes' animation has played, in seconds. */
  time = Number.POSITIVE_INFINITY;
  /** @type {PackedFrame | undefined} */
  #source;
  #markup = new WeakMap();
  #awaitingPlots = false;
  #hasShown = false;

  /** @param {Widget} widget @param {HTMLElement} element */
  constructor(widget, element) {
    this.widget = widget;
    this.element = element;
    this.name = element.dataset.part ?? "";
    this.frame = visibleFrame({}, new Set());
    /** The settings that the frame on show is for. */
    this.state = widget.state;
  }

  /** Does it show the frame for the controls as they are? Until it does, its own buttons wait. */
  get isCurrent() {
    return ["current", "building", "plotless"].includes(this.element.dataset.status ?? "");
  }

  /** @param {PackedFrame} source */
  show(source) {
    const fresh = source !== this.#source;
    if (!this.#hasShown) extensions.setUp[this.name]?.(this);
    this.#hasShown = true;
    this.state = this.widget.state;
    this.#fill(source);
    for (const extension of extensions.afterShow) extension(this, this.frame, fresh);
    const plotsError = this.widget.store.get(PLOTS)?.error;
    if (this.draw()) this.#mark("current");
    else this.#mark(plotsError ? "plotless" : "building", plotsError);
  }

  /**
   * The frame for the controls is not here yet, so the last is marked as out of date. If it is of another `place`,
   * such as the step before, it goes at once.
   * @param {number | undefined} progress @param {boolean} place
   */
  wait(progress, place) {
    if (this.#source) {
      this.#fill(place ? {} : this.#source);
      this.draw();
    }
    this.#mark("waiting");
    const bar = one(this.element, "progress");
    if (progress === undefined) bar.removeAttribute("value");
    else bar.value = progress;
  }

  /** @param {string} message The frame will not come, so the old one goes. */
  fail(message) {
    this.#fill({});
    this.draw();
    this.#mark("failed", message);
  }

  /** @param {string} status */
  #mark(status, message = "") {
    write(one(this.element, ".trouble span"), message);
    if (this.element.dataset.status === status) return;
    this.element.dataset.status = status;
    this.element.ariaBusy = String(status === "waiting" || status === "building");
  }

  /** @param {PackedFrame} source */
  #fill(source) {
    this.#source = source;
    this.frame = visibleFrame(source, this.widget.flags);
    const { text, html, flags } = this.frame;
    for (const slot of all(this.element, "[data-html]")) {
      const markup = html[slot.dataset.html ?? ""] ?? "";
      if (this.#markup.get(slot) !== markup) slot.innerHTML = markup; // Made by the package's own escaping templates.
      this.#markup.set(slot, markup);
    }
    for (const slot of all(this.element, "[data-readout], [data-text]")) {
      write(slot, text[slot.dataset.readout ?? slot.dataset.text ?? ""] ?? "");
    }
    const held = new Set(flags);
    for (const element of all(this.element, "[data-if]"))
      element.toggleAttribute("hidden", !holds(element.dataset.if, held));
  }

  /** Draw the frame's scenes. Were all their plots ready? */
  draw() {
    const { state, flags, store } = this.widget;
    const layouts = store.get(PLOTS)?.block;
    const building = [];
    for (const host of all(this.element, "[data-plot]").filter(isShowing)) {
      const name = host.dataset.plot ?? "";
      const scene = this.frame.plots[name];
      host.toggleAttribute("data-empty", !scene);
      const words = scene?.about.filter(({ when }) => holds(when, flags)).map(({ text }) => text);
      host.setAttribute("aria-label", words?.join(" ") ?? host.dataset.title ?? "");
      if (!scene) continue;
      if (layouts && !this.plots.has(host)) this.plots.set(host, new Plot(host, layouts.frame(name).data));
      const plot = this.plots.get(host);
      plot?.show(scene, { state, flags, time: this.time });
      if (!plot?.view) building.push(plot?.mounted);
    }
    if (building.length && layouts && !this.#awaitingPlots) {
      this.#awaitingPlots = true;
      Promise.all(building).then(() => {
        this.#awaitingPlots = false;
        this.widget.render();
      });
    }
    return !building.length;
  }
}
