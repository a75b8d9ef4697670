// One widget: holds the state, and on every change and every arrival shows the frames for the state as it is now.
import { flagsOf, holds } from "../state/flags.js";
import { afterAction } from "../state/rules.js";
import { same, withRole } from "../state/values.js";
import { locate, PLOTS } from "../transport/keys.js";
import { Store } from "../transport/store.js";
import { bindActions } from "./actions.js";
import { lookAhead } from "./ahead.js";
import { ScrollAnchor } from "./anchor.js";
import { announceResults } from "./announcer.js";
import { bindControls, showControls } from "./controls.js";
import { all, isShowing, nextPaint, one } from "./dom.js";
import { preparePrinting } from "./downloads.js";
import { extensions } from "./extensions.js";
import { Part } from "./part.js";
import { offerUndo } from "./undo.js";

export class Widget extends EventTarget {
  /** @type {Flags} */
  flags = new Set();
  /** @type {Flags} Those that follow from no setting: "lost" for a Panel server, and "fetching" for a download. */
  #ownFlags = new Set();
  /** @type {HTMLElement | undefined} */
  lastControl;
  /** @type {Map<HTMLElement, Part>} */
  #parts = new Map();
  /** The parts on show, and the keys of what they need. */
  #showing = { parts: /** @type {string[]} */ ([]), needed: /** @type {string[]} */ ([]) };
  #keysAhead;
  #anchor;

  /**
   * @param {HTMLElement} root @param {Config} config @param {State} state
   * @param {BlockSource} source @param {(name: string) => string | undefined} laterMarkup gives it once it has come
   */
  constructor(root, config, state, source, laterMarkup = () => undefined) {
    super();
    this.root = root;
    this.config = config;
    this.state = state;
    this.laterMarkup = laterMarkup;
    this.store = new Store(source, () => this.render());
    this.#anchor = new ScrollAnchor(root);
    this.#keysAhead = lookAhead(this, () => this.#fetch());
    for (const bind of [bindControls, bindActions, announceResults, offerUndo, preparePrinting]) bind(this);
    this.render();
  }

  /** Ask again for whatever has failed. */
  retry() {
    this.store.forgetFailures();
    this.render();
  }

  /** @param {State} changes What a person does. The rules apply, and fixed controls stay as they are. */
  act(changes) {
    this.replace(afterAction(this.config, this.state, changes));
  }

  /** @param {State} state */
  replace(state) {
    const before = this.state;
    this.state = state;
    this.dispatchEvent(new CustomEvent("change", { detail: before }));
    this.render();
  }

  /** @param {State} one @param {State} other Are these different pages, steps or the like? */
  differInPlace(one, other) {
    return withRole(this.config, "place").some((name) => !same(one[name], other[name]));
  }

  /** @param {Element} element */
  partOf(element) {
    const owner = /** @type {HTMLElement} */ (element.closest("[data-part]"));
    const part = this.#parts.get(owner) ?? new Part(this, owner);
    this.#parts.set(owner, part);
    return part;
  }

  /** @param {HTMLElement} host */
  plotAt(host) {
    return this.partOf(host).plots.get(host);
  }

  /** @param {string} flag @param {boolean} isOn */
  setFlag(flag, isOn) {
    if (isOn) this.#ownFlags.add(flag);
    else this.#ownFlags.delete(flag);
    this.render();
  }

  render() {
    const { config, state, store } = this;
    const more = extensions.flags.flatMap((flagsFor) => flagsFor(config, state));
    this.flags = new Set([...flagsOf(config, state), ...more, ...this.#ownFlags]);
    this.#anchor.measure();
    this.#showMarkup();
    showControls(this);
    const needed = extensions.beforeParts.flatMap((extension) => extension(this));
    const parts = all(this.root, "[data-part]")
      .filter(isShowing)
      .map((each) => this.partOf(each));
    needed.push(...parts.map((part) => this.#showPart(part)));
    if (one(this.root, "[data-plot]")) needed.push(PLOTS);
    this.#anchor.restore();
    const showing = { parts: parts.map(({ name }) => name), needed };
    this.#showing = showing;
    // When all is on screen, looking ahead can wait until it has been painted.
    if (needed.some((key) => !store.get(key))) this.#fetch();
    else nextPaint().then(() => showing === this.#showing && this.#fetch());
    this.dispatchEvent(new Event("render"));
  }

  #fetch() {
    this.store.want(this.#showing.needed, this.#keysAhead(this.#showing.parts));
  }

  /** Markup in a template costs nothing, and gives nothing away, until its condition first holds. */
  #showMarkup() {
    const { root, state, flags } = this;
    /** @param {HTMLElement} template Its markup may come later in the page than this script. */
    const isDue = (template) => {
      const { when, later } = template.dataset;
      if (!holds(when, flags)) return false;
      if (later) template.innerHTML = this.laterMarkup(later) ?? "";
      return !later || template.innerHTML;
    };
    const due = () => all(root, "template[data-when]").filter(isDue);
    for (let templates = due(); templates.length; templates = due()) {
      for (const template of /** @type {HTMLTemplateElement[]} */ (templates)) {
        for (const { dataset } of /** @type {Iterable<HTMLElement>} */ (template.content.children)) {
          dataset.when = `${template.dataset.when} ${dataset.when ?? ""}`.trim();
        }
        template.replaceWith(template.content);
      }
    }
    for (const element of all(root, "[data-when]:not(template)")) {
      element.toggleAttribute("hidden", !holds(element.dataset.when, flags));
    }
    for (const name of ["view", "theme"]) if (root.dataset[name] !== state[name]) root.dataset[name] = state[name];
  }

  /** @param {Part} part */
  #showPart(part) {
    const { key, frame } = locate(this.config, part.name, this.state);
    const { block, error } = this.store.get(key) ?? {};
    if (block) part.show(block.frame(frame));
    else if (error) part.fail(error);
    else part.wait(this.store.progress.get(key), this.differInPlace(part.state, this.state));
    return key;
  }
}
