// Plays a frame's rolls (app/render/courtyard.py) on its part's floor. The browser's compositor moves the ball.
import { shown } from "../state/values.js";
import { all, one, prefersStill, write } from "../view/dom.js";
import { extensions } from "../view/extensions.js";

const FLOOR = 8; // m
export const ARROW_METRES = 1.5; // of floor, for each m/s of nudge; as in courtyard.css
const MEASURED_AFTER = 2000; // ms from the nudge
const REST = 1500; // ms between rolls
const FRAME = 1000 / 30; // ms; twice as many frames would cost twice the battery

/** @type {WeakMap<Element, Courtyard>} */
const courtyards = new WeakMap();

class Courtyard {
  index = 0;
  paused = prefersStill();
  #inView = false;
  #shape = "";
  /** When the present roll was first shown. */
  shownAt = 0;
  /** @type {number | undefined} the setting that a waiting ball's nudge follows */
  #followed;
  /** @type {Animation[]} */
  #animations = [];
  /** @type {number[]} */
  #timers = [];
  #dot = Object.assign(document.createElement("i"), { className: "lit-dot" });

  /** @param {Part} part @param {HTMLElement} element */
  constructor(part, element) {
    this.part = part;
    this.element = element;
    new IntersectionObserver((entries) => {
      this.#inView = Boolean(entries.at(-1)?.isIntersecting);
      this.restart();
    }).observe(element);
    document.addEventListener("visibilitychange", () => this.restart());
  }

  /** @returns {any[]} */
  get rolls() {
    return this.part.frame.data.rolls ?? [];
  }

  /** Show the present roll as the frame now has it. One in motion carries on from the same instant. */
  draw() {
    const { element } = this;
    const [roll, wind] = [this.rolls[this.index], this.part.frame.data.winds?.[this.index]];
    const [places, text] = ["places", "text"].map((field) => ({ ...roll?.[field], ...wind?.[field] }));
    if (roll?.follows) {
      places.push = this.part.state[roll.follows];
      text.nudge = shown(this.part.widget.config.specs[roll.follows], places.push);
    }
    for (const [name, metres] of Object.entries(places)) element.style.setProperty(`--${name}`, metres);
    element.dataset.has = Object.keys(places).join(" ");
    for (const slot of all(element, "[data-roll]")) write(slot, text[slot.dataset.roll ?? ""] ?? "");
    if (this.#animations.length && roll?.path) {
      const path = /** @type {number[]} */ (Array.from(roll.path));
      const [lane, ball] = this.#animations.map(({ effect }) => /** @type {KeyframeEffect} */ (effect));
      lane.setKeyframes({ transform: path.map((x) => `translateX(${(100 * x) / FLOOR}%)`) });
      ball.setKeyframes({ transform: path.map((x) => `rotate(${3 * (x - path[path.length - 1])}rad)`) });
    }
    // A plot's scales follow its ranges only when it is painted.
    requestAnimationFrame(() => this.#lightDot());
  }

  #lightDot() {
    if (!this.element.dataset.lights) return;
    const host = one(this.part.element, `[data-plot=${this.element.dataset.lights}]`);
    const [plot, dot] = [this.part.plots.get(host), this.rolls[this.index]?.dot];
    if (!plot?.view || !dot || this.element.dataset.phase !== "measured") return this.#dot.remove();
    const { x, y } = plot.pixelAt(dot[0], dot[1]);
    this.#dot.style.transform = `translate(${x}px, ${y}px)`;
    if (!this.#dot.isConnected) host.append(this.#dot);
  }

  /** Play the present roll from its start or, where nothing may move, show how it ended. */
  restart() {
    for (const animation of this.#animations.splice(0)) animation.cancel();
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    const { loop } = this.part.frame.data;
    const still = this.paused || !this.#inView || document.hidden;
    if (still && !loop && this.#inView) this.index = Math.max(0, this.rolls.length - 1);
    const roll = this.rolls[this.index];
    this.shownAt = performance.now();
    this.element.dataset.phase = roll?.path ? "measured" : "nudged";
    this.element.removeAttribute("data-landing");
    if (!still && roll?.path) this.#play(roll, loop);
    this.draw();
    for (const button of all(this.element, "[data-action=pauseRolls]")) write(button, this.paused ? "Play" : "Pause");
    one(this.element, "[data-action=nextRoll]")?.toggleAttribute("hidden", !this.paused || this.rolls.length < 2);
  }

  /** @param {any} roll @param {boolean} loop */
  #play(roll, loop) {
    const duration = 1000 * roll.interval * (roll.path.length - 1);
    const timing = { duration, easing: `steps(${Math.round(duration / FRAME)})` };
    const streaks = { transform: ["none", "translateX(14em)"] };
    this.#animations = [
      one(this.element, ".lane").animate([], timing),
      one(this.element, ".ball").animate([], timing),
      one(this.element, ".air i").animate(streaks, timing),
    ];
    for (const animation of this.#animations) animation.startTime = performance.now(); // in step with the timers
    /** @param {string} phase */
    const enter = (phase) => () => {
      this.element.dataset.phase = phase;
      this.element.toggleAttribute("data-landing", !loop && phase !== "measured");
      this.#lightDot();
    };
    const nudgedAt = duration - MEASURED_AFTER;
    enter(nudgedAt > FRAME ? "before" : "nudged")();
    this.#timers = [setTimeout(enter("nudged"), nudgedAt), setTimeout(enter("measured"), duration)];
    if (loop || this.index + 1 < this.rolls.length)
      this.#timers.push(setTimeout(() => this.next(), duration + (loop ? REST : REST / 2)));
  }

  next() {
    this.index = (this.index + 1) % Math.max(1, this.rolls.length);
    this.restart();
  }

  /** @param {boolean} fresh */
  follow(fresh) {
    const shape = String(this.rolls.map((roll) => roll.path?.length));
    const isAnother = shape !== this.#shape || (fresh && !this.part.frame.data.loop);
    this.#shape = shape;
    const [last, before] = [this.rolls.length - 1, this.#followed];
    this.#followed = this.part.state[this.rolls[last]?.follows];
    if (isAnother) this.index = this.part.frame.data.loop && this.index <= last ? this.index : 0;
    else if (this.#followed !== before && this.index < last)
      this.index = last; // Someone is aiming the next ball.
    else return this.draw();
    this.restart();
  }
}

/** @type {(within: Element) => number} For how many ms has the last ball been waiting? If it is not on show, it now is. */
export function showLastBall(within) {
  const courtyard = courtyardOf(one(within, "[data-courtyard]"));
  if (courtyard.index < courtyard.rolls.length - 1) {
    courtyard.index = courtyard.rolls.length - 1;
    courtyard.restart();
  }
  return performance.now() - courtyard.shownAt;
}

/** @type {(within: Element, event: MouseEvent) => number} The place on the floor under a pointer. */
export function metresAt(within, { clientX }) {
  const { left, width } = one(within, ".yard").getBoundingClientRect();
  return (FLOOR * (clientX - left)) / width;
}

/** @param {HTMLElement} button */
const courtyardOf = (button) => /** @type {Courtyard} */ (courtyards.get(button.closest("[data-courtyard]") ?? button));

extensions.afterShow.push((part, _, fresh) => {
  for (const element of all(part.element, "[data-courtyard]")) {
    if (!courtyards.has(element)) courtyards.set(element, new Courtyard(part, element));
    courtyardOf(element).follow(fresh);
  }
});
extensions.effects.nextRoll = (_, button) => courtyardOf(button).next();
extensions.effects.pauseRolls = (_, button) => {
  const courtyard = courtyardOf(button);
  courtyard.paused = !courtyard.paused;
  courtyard.restart();
};
