// The state as an address: read once when the page opens, and rewritten in place as it changes.
import { implied, settled } from "./state.js";
import { asText, isHeld, readValue, same } from "./values.js";

// Links pass through editors that escape ampersands, and people copy names from the command line.
const settingName = (key) => key.trim().toLowerCase().replace(/^(amp;)+/, "").replaceAll("-", "_");

/** The state that a query gives, and a note for each value that it could not use. Other sites' keys are ignored. */
export function readLink(config, query) {
  const given = {};
  const notes = new Map();
  const hidden = [...config.defaults.hide];
  for (const [key, text] of new URLSearchParams(query)) {
    const name = settingName(key);
    if (!Object.hasOwn(config.specs, name)) continue;
    const spec = config.specs[name];
    const value = readValue(spec, text);
    // One slip in a quiz's link must not show the answers, so a list of things to hide keeps all that can be read.
    if (name === "hide") hidden.push(...spec.choices.filter((item) => text.toLowerCase().split(/\W+/).includes(item)));
    const asked = `The link asks for ${name}=${text.length > 40 ? `${text.slice(0, 40)}…` : text}`;
    if (value === undefined) notes.set(name, `${asked}, but ${name} allows ${spec.allows}.`);
    else if (!isHeld(spec, value)) notes.set(name, `${asked}, which this exported file does not hold.`);
    else given[name] = value;
  }
  given.hide = [...new Set(hidden)];
  const { episodes } = { ...implied(config, given), ...given };
  if (given.episode >= episodes) {
    notes.set("episode", `The link asks for episode=${given.episode}, but the log ends at episode ${episodes - 1}.`);
    delete given.episode;
  }
  const state = settled(config, { ...implied(config, given), ...given });
  return { state, notes: [...notes].map(([name, note]) => `${note} Using ${name}=${asText(state[name]) || "none"} instead.`) };
}

/** An address for this state. It names whatever differs from the lesson's defaults, or from this edition's. */
export function linkTo(config, state, otherKeys = []) {
  const unsaid = implied(config, state);
  const ours = Object.entries(config.specs)
    .filter(([name, spec]) => !same(state[name], unsaid[name]) || !same(state[name], spec.default))
    .map(([name]) => [name, asText(state[name])]);
  const query = String(new URLSearchParams([...ours, ...otherKeys])).replaceAll("%2C", ",");
  return location.href.split(/[?#]/)[0] + (query && `?${query}`);
}

const REWRITE_INTERVAL = 350; // ms; Safari refuses more than 100 rewrites in 30 s

export class AddressBar {
  #timer = null;
  #last = -Infinity;

  constructor(lab) {
    this.lab = lab;
    const isOther = ([key]) => !Object.hasOwn(lab.config.specs, settingName(key));
    this.otherKeys = [...new URLSearchParams(location.search)].filter(isOther);
    lab.addEventListener("navigate", () => this.keepForBack());
    addEventListener("popstate", () => lab.set(readLink(lab.config, location.search).state));
    lab.addEventListener("change", () => {
      this.#timer ??= setTimeout(() => this.write(), this.#last + REWRITE_INTERVAL - performance.now());
    });
  }

  /** Following a link adds one entry to the history, as users expect. A frame keeps out of its course page's. */
  keepForBack() {
    if (parent !== window) return;
    this.write();
    history.pushState(null, "");
  }

  write() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#last = performance.now();
    if (location.protocol === "about:") return; // A page given as srcdoc has no address.
    history.replaceState(history.state, "", linkTo(this.lab.config, this.lab.state, this.otherKeys) + location.hash);
  }
}
