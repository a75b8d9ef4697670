// The address bar, which always holds the state. Only a change of place adds to the history.
import { queryFor, readLink, settingName } from "../state/link.js";
import { afterAction, withChanges } from "../state/rules.js";
import { STAMP } from "../state/stamp.js";
import { pick, same, withRole } from "../state/values.js";
import { all, nextPaint } from "../view/dom.js";
import { extensions } from "../view/extensions.js";

// WebKit throws after 100 calls in 30 s, pushState and replaceState together. These allow 75, and a burst on top.
const CALL_INTERVAL = 400; // ms
const BURST = 20; // calls
const LEAST_WAIT = 150; // ms, in which a slow phone paints the change

/** @type {(config: Config, state: State, otherKeys?: string[][]) => string} */
export const linkTo = (config, state, otherKeys) => location.href.split(/[?#]/)[0] + queryFor(config, state, otherKeys);

export class AddressBar {
  #timer = 0;
  #lastWritten = Number.NEGATIVE_INFINITY;
  /** When the calls made so far would have ended, had they come one to an interval. */
  #busyUntil = 0;
  #needsNewEntry = false;
  #travelling = false;
  /** When the state last changed. Each entry of the history keeps its own. */
  #changedAt = history.state?.changedAt ?? 0;

  /** @param {Widget} widget */
  constructor(widget) {
    this.widget = widget;
    const keys = [...new URLSearchParams(location.search)].filter(([key]) => settingName(key) !== STAMP);
    this.otherKeys = keys.filter(([key]) => !Object.hasOwn(widget.config.specs, settingName(key)));
    addEventListener("popstate", () => this.#travel());
    addEventListener("pagehide", () => this.#timer && this.write());
    widget.addEventListener("change", (event) => this.#follow(/** @type {CustomEvent<State>} */ (event).detail));
    widget.addEventListener("render", () => nextPaint().then(() => this.#addressLinks()));
  }

  /** @param {State} before */
  #follow(before) {
    // A frame keeps out of its course page's history.
    if (!this.#travelling && parent === window && this.widget.differInPlace(before, this.widget.state)) {
      if (this.#timer && this.#mayCallNow) this.#catchUp(before);
      this.#needsNewEntry = true;
    }
    if (!this.#travelling) this.#changedAt = Date.now();
    // Work goes in at once, in case of a reload. Places that follow each other too fast share one entry.
    const isWork = Object.keys(this.widget.config.work).some((name) => !same(before[name], this.widget.state[name]));
    if ((isWork || this.#needsNewEntry) && this.#mayCallNow) this.#catchUp();
    else this.#timer ||= setTimeout(() => this.#catchUp(), this.#wait);
  }

  get #wait() {
    return Math.max(LEAST_WAIT, this.#lastWritten + CALL_INTERVAL - performance.now());
  }

  get #mayCallNow() {
    return this.#busyUntil - performance.now() < BURST * CALL_INTERVAL;
  }

  #catchUp(state = this.widget.state) {
    this.write(state, this.#needsNewEntry ? "pushState" : "replaceState");
  }

  /** Back and Forward change the place alone, so that they lose no work, unless the entry is newer than all we have. */
  #travel() {
    const { config, state } = this.widget;
    const entry = readLink(config, location.search).state;
    const isNewer = history.state?.changedAt > this.#changedAt;
    if (isNewer) this.#changedAt = history.state.changedAt;
    this.#needsNewEntry = false;
    this.#travelling = true;
    this.widget.replace(isNewer ? entry : withChanges(config, state, pick(entry, withRole(config, "place"))));
    this.#travelling = false;
    if (this.#mayCallNow) this.write();
  }

  /** Links change the page in place, but each has the true address, to copy or open elsewhere. */
  #addressLinks() {
    const { config, state, root } = this.widget;
    for (const link of all(root, "a[data-action]")) {
      const changes = extensions.changes[link.dataset.action ?? ""](this.widget, link.dataset);
      link.setAttribute("href", linkTo(config, afterAction(config, state, changes)));
    }
  }

  /** @param {State} state @param {"pushState" | "replaceState"} method */
  write(state = this.widget.state, method = "replaceState") {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#needsNewEntry = false;
    this.#lastWritten = performance.now();
    this.#busyUntil = Math.max(this.#busyUntil, this.#lastWritten) + CALL_INTERVAL;
    if (location.protocol === "about:") return; // A page given as srcdoc has no address.
    const address = linkTo(this.widget.config, state, this.otherKeys) + location.hash;
    history[method]({ changedAt: this.#changedAt }, "", address);
  }
}
