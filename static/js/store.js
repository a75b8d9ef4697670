// The blocks within reach. They come with the page or from the server, and nothing else here cares which.
import { unpack } from "./blocks.js";
import { choiceAt, moving } from "./state.js";
import { asText, neighbour } from "./values.js";

const MOST_BLOCKS = 120; // more than are ever wanted at once
const FURTHEST_IN_A_FILE = 15; // steps of a control

/** Where a part's frame for this state is: the key of its block, and its name within the block. */
export function locate(config, name, state) {
  const { keys, axis, pinned } = config.parts[name];
  const values = { ...state, choice: choiceAt(state), ...pinned };
  return { key: `${name}?${keys.map((key) => `${key}=${asText(values[key])}`).join("&")}`, frame: asText(values[axis]) };
}

/** The keys of the blocks a step of a control away. A file's cost no traffic, so it looks further, nearest first. */
export function keysAround(config, name, state) {
  const distances = Array.from({ length: config.served ? 1 : FURTHEST_IN_A_FILE }, (_, less) => [less + 1, -less - 1]);
  return distances.flat().flatMap((steps) =>
    config.parts[name].ahead.flatMap((setting) => {
      const value = neighbour(config.specs[setting], state[setting], steps);
      return value === undefined ? [] : [locate(config, name, { ...state, ...moving(setting, value) }).key];
    }),
  );
}

export class Store {
  #entries = new Map(); // key → { block } or { error }, the most recently used last
  #unpacking = new Set();
  #asked = new Map(); // key → is it needed now?
  progress = new Map();

  constructor(packed, connection, onNews) {
    Object.assign(this, { packed, connection, onNews });
  }

  /** An exported file holds most blocks in elements, each of which has arrived whole once it ends in a newline. */
  packedBlock(key) {
    const text = document.getElementById(key)?.textContent;
    return this.packed[key] ?? (text?.endsWith("\n") ? text : undefined);
  }

  get(key) {
    const entry = this.#entries.get(key);
    if (entry) {
      this.#entries.delete(key);
      this.#entries.set(key, entry);
    }
    return entry;
  }

  /** Fetch what is missing, and tell the server to drop whatever has been overtaken. */
  want(needed, ahead) {
    const missing = (key) => !this.get(key) && !this.#unpacking.has(key);
    // What is on screen comes first: its neighbours are fetched once it has arrived.
    const soon = needed.every((key) => this.#entries.has(key)) ? ahead : ahead.filter((key) => this.#asked.has(key));
    const wanted = new Map([...soon.map((key) => [key, false]), ...needed.map((key) => [key, true])]);
    const [ask, drop] = [{}, {}];
    for (const key of this.#asked.keys()) {
      if (!wanted.has(key)) {
        drop[key] = 1;
        this.#asked.delete(key);
        this.progress.delete(key);
      }
    }
    for (const [key, now] of wanted) {
      if (!missing(key)) continue;
      const block = this.packedBlock(key);
      if (block) {
        // Blocks ahead are unpacked one at a time, between the frames of whatever the student is doing.
        if (now || !this.#unpacking.size) this.receive({ key, block });
      } else if (this.connection?.open && (!this.#asked.has(key) || (now && !this.#asked.get(key)))) {
        this.#asked.set(key, (ask[key] = now));
      }
    }
    if (Object.keys({ ...ask, ...drop }).length) this.connection.send({ ask, drop });
  }

  async receive({ key, block, error, progress }) {
    if (progress !== undefined) this.progress.set(key, progress);
    else {
      this.#unpacking.add(key);
      this.#asked.delete(key);
      this.#entries.set(key, error ? { error } : { block: await unpack(block) });
      this.#unpacking.delete(key);
      this.progress.delete(key);
      if (this.#entries.size > MOST_BLOCKS) this.#entries.delete(this.#entries.keys().next().value);
    }
    this.onNews();
  }

  forget(key) {
    this.#entries.delete(key);
  }
}
