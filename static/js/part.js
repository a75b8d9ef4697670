// A part of the page that shows frames: its text, its markup and its plots change together.
import { Plot } from "./plot.js";
import { showScore } from "./score.js";
import { holds } from "./state.js";

const NO_FRAME = { text: {}, html: {}, plots: {}, flags: [] };

export const isShowing = (element) => !element.closest("[hidden], details:not([open])");

export class Part {
  plots = new Map();
  time = Infinity; // how far the film has played
  #markup = new WeakMap();
  #playing = null;

  constructor(lab, element) {
    Object.assign(this, { lab, element, name: element.dataset.part });
  }

  show(frame) {
    const { state, flags } = this.lab;
    const fresh = frame !== this.frame;
    this.frame = frame;
    this.#fill(frame);
    if (frame.data?.scores) showScore(this.element, frame.data.scores, state.choices);
    if (fresh && frame.data?.film && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
    this.#draw({ state, flags, time: this.time });
    const building = [...this.plots.values()].filter((plot) => !plot.view);
    this.#mark(building.length ? "building" : "current");
    if (building.length) this.#built ??= Promise.all(building.map((plot) => plot.mounted)).then(this.#afterBuilding);
  }

  #built = null;
  #afterBuilding = () => {
    this.#built = null;
    this.lab.render();
  };

  /** The frame for the controls is not here yet, so what shows is marked as out of date. */
  wait(progress) {
    this.#mark("waiting");
    const bar = this.element.querySelector("progress");
    if (progress === undefined) bar.removeAttribute("value");
    else bar.value = progress;
  }

  /** The frame will not come, so the old figures go. */
  fail(message) {
    this.frame = null;
    this.#fill(NO_FRAME);
    this.#mark("failed", message);
  }

  #mark(status, message = "") {
    if (this.element.dataset.status === status && status !== "failed") return;
    this.element.dataset.status = status;
    this.element.setAttribute("aria-busy", status === "waiting" || status === "building");
    this.element.querySelector(".trouble").textContent = message;
  }

  #fill({ text, html, flags }) {
    for (const slot of this.element.querySelectorAll("[data-html]")) {
      const markup = html[slot.dataset.html] ?? "";
      if (this.#markup.get(slot) !== markup) slot.innerHTML = markup; // Made by the package's own escaping templates.
      this.#markup.set(slot, markup);
    }
    for (const slot of this.element.querySelectorAll("[data-readout], [data-text]")) {
      const words = text[slot.dataset.readout ?? slot.dataset.text] ?? "";
      if (slot.textContent !== words) slot.textContent = words;
    }
    const held = new Set(flags);
    for (const element of this.element.querySelectorAll("[data-if]")) element.hidden = !holds(element.dataset.if, held);
  }

  #draw(moment) {
    for (const host of this.element.querySelectorAll("[data-plot]")) {
      const scene = this.frame.plots[host.dataset.plot];
      if (!scene || !isShowing(host)) continue;
      if (!this.plots.has(host)) this.plots.set(host, new Plot(host, this.lab.figures.frame(host.dataset.plot).data));
      this.plots.get(host).show(scene, moment);
    }
  }

  /** Run the frame's film at its true speed. */
  play() {
    const [start, end] = this.frame.data.film;
    const began = performance.now();
    const advance = () => {
      this.time = start + (performance.now() - began) / 1000;
      if (this.time < end && this.frame) this.#playing = requestAnimationFrame(advance);
      else this.time = Infinity;
      if (this.frame) this.#draw({ state: this.lab.state, flags: this.lab.flags, time: this.time });
    };
    cancelAnimationFrame(this.#playing);
    this.time = start;
    this.#playing = requestAnimationFrame(advance);
  }
}
