// The address bar, which always holds the state. Only a change of place adds to the history.
import { queryFor, readLink, settingName } from "../state/link.js";
import { afterAction, withChanges } from "../state/rules.js";
import { pick, withRole } from "../state/values.js";
import { all } from "../view/dom.js";
import { extensions } from "../view/extensions.js";

const REWRITE_INTERVAL = 350; // ms; Safari refuses more than 100 rewrites in 30 s

/** @type {(config: Config, state: State, otherKeys?: string[][]) => string} */
export const linkTo = (config, state, otherKeys) => location.href.split(/[?#]/)[0] + queryFor(config, state, otherKeys);

export class AddressBar {
  #timer = 0;
  #lastWritten = Number.NEGATIVE_INFINITY;
  #travelling = false;
  /** When the state last changed. Each entry of the history keeps its own. */
  #changedAt = history.state?.changedAt ?? 0;

  /** @param {Widget} widget */
  constructor(widget) {
    this.widget = widget;
    const keys = [...new URLSearchParams(location.search)];
    this.otherKeys = keys.filter(([key]) => !Object.hasOwn(widget.config.specs, settingName(key)));
    addEventListener("popstate", () => this.#travel());
    addEventListener("pagehide", () => this.#timer && this.write());
    widget.addEventListener("change", (event) => this.#follow(/** @type {CustomEvent<State>} */ (event).detail));
    widget.addEventListener("render", () => setTimeout(() => this.#addressLinks()));
  }

  /** @param {State} before */
  #follow(before) {
    // A frame keeps out of its course page's history.
    if (!this.#travelling && parent === window && this.widget.areElsewhere(before, this.widget.state)) {
      this.write(before);
      history.pushState(null, "");
    }
    this.#changedAt = Date.now();
    this.#timer ||= setTimeout(() => this.write(), this.#lastWritten + REWRITE_INTERVAL - performance.now());
  }

  /** Back and Forward change the place alone, so that they lose no work, unless the entry is newer than all we have. */
  #travel() {
    const { config, state } = this.widget;
    const entry = readLink(config, location.search).state;
    const isNewer = history.state?.changedAt > this.#changedAt;
    this.#travelling = true;
    this.widget.replace(isNewer ? entry : withChanges(config, state, pick(entry, withRole(config, "place"))));
    this.#travelling = false;
    this.write();
  }

  /** Links change the page in place, but each has the true address, to copy or open elsewhere. */
  #addressLinks() {
    const { config, state, root } = this.widget;
    for (const link of all(root, "a[data-action]")) {
      const changes = extensions.changes[link.dataset.action ?? ""](this.widget, link.dataset);
      link.setAttribute("href", linkTo(config, afterAction(config, state, changes)));
    }
  }

  write(state = this.widget.state) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#lastWritten = performance.now();
    if (location.protocol === "about:") return; // A page given as srcdoc has no address.
    const address = linkTo(this.widget.config, state, this.otherKeys) + location.hash;
    history.replaceState({ changedAt: this.#changedAt }, "", address);
  }
}
