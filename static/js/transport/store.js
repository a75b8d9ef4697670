// The blocks within reach, and the one place where they are asked for, given up, retried and found to have failed.
import { unpack } from "./blocks.js";
import { explain } from "./download.js";

const MOST_BLOCKS = 120; // beside those that are needed
const MOST_NEEDED = 16; // at a time
const MOST_AHEAD = 4; // at a time, which leaves some of a browser's six connections free
const FIRST_RETRY = 500; // ms, doubled at each failure in a row
const LONGEST_RETRY = 8000;

export class Store {
  /** @type {Map<string, { block?: import("./blocks.js").Block, error?: string }>} the most recently used last */
  #entries = new Map();
  /** @type {Map<string, { loading: AbortController, isAhead: boolean }>} */
  #loading = new Map();
  /** @type {Set<string>} Blocks that did not come when asked for ahead. They wait until they are needed. */
  #declined = new Set();
  /** @type {Map<string, number>} failures in a row */
  #failures = new Map();
  /** @type {string[]} */
  #needed = [];
  /** @type {string[]} */
  #ahead = [];
  /** @type {number | undefined} when the screen was last complete, if it is not now */
  #waitingSince;
  /** @type {Map<string, number>} */
  progress = new Map();

  /** @param {BlockSource} source @param {() => void} onChange */
  constructor(source, onChange) {
    this.source = source;
    this.onChange = onChange;
  }

  /** @param {string} key */
  get(key) {
    const entry = this.#entries.get(key);
    if (entry) {
      this.#entries.delete(key);
      this.#entries.set(key, entry);
    }
    return entry;
  }

  /**
   * Load what is missing, and give up whatever has been overtaken. Neighbours wait until the screen is complete.
   * @param {string[]} needed @param {string[]} ahead
   */
  want(needed, ahead) {
    if (String(needed) !== String(this.#needed)) this.#declined.clear();
    this.#needed = needed;
    this.#ahead = ahead;
    const isMissing = (/** @type {string} */ key) => !this.get(key);
    let wanted = needed.filter(isMissing).slice(0, MOST_NEEDED);
    this.#waitingSince = wanted.length ? (this.#waitingSince ?? performance.now()) : undefined;
    if (needed.every((key) => this.get(key)?.block)) {
      wanted = [...new Set(ahead)].filter((key) => isMissing(key) && !this.#declined.has(key)).slice(0, MOST_AHEAD);
    }
    for (const [key, { loading, isAhead }] of this.#loading) {
      // What is needed no longer is asked for afresh, so that a source can decline it if it is slow.
      if (wanted.includes(key) && (isAhead || needed.includes(key))) continue;
      loading.abort();
      this.#loading.delete(key);
      this.progress.delete(key);
    }
    for (const key of wanted) if (!this.#loading.has(key)) this.#load(key, !needed.includes(key));
  }

  /** @param {string} key @param {boolean} isAhead */
  async #load(key, isAhead) {
    const loading = new AbortController();
    this.#loading.set(key, { loading, isAhead });
    const onProgress = (/** @type {number} */ share) => {
      this.progress.set(key, share);
      this.onChange();
    };
    try {
      const waited = this.#waitingSince === undefined ? 0 : (performance.now() - this.#waitingSince) / 1000;
      const request = { signal: loading.signal, isAhead, isRetry: this.#failures.has(key), waited, onProgress };
      const packed = await this.source(key, request);
      if (packed) this.#keep(key, { block: await unpack(packed) });
      else this.#declined.add(key);
      this.#failures.delete(key);
    } catch (error) {
      if (isAhead) this.#declined.add(key);
      else if (!loading.signal.aborted) this.#fail(key, explain(error));
    }
    if (loading.signal.aborted) return;
    this.#loading.delete(key);
    this.progress.delete(key);
    if (this.#needed.includes(key)) this.onChange();
    else this.want(this.#needed, this.#ahead);
  }

  /** @param {string} key @param {{ block?: import("./blocks.js").Block, error?: string }} entry */
  #keep(key, entry) {
    this.#entries.set(key, entry);
    const spare = [...this.#entries.keys()].filter((each) => !this.#needed.includes(each));
    if (spare.length > MOST_BLOCKS) this.#entries.delete(spare[0]);
  }

  /** @param {string} key @param {import("./download.js").Failure} failure */
  #fail(key, { message, passing }) {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    this.#keep(key, { error: message });
    if (!passing) return;
    // The random part keeps a whole class from coming back in the same instant.
    const wait = Math.min(FIRST_RETRY * 2 ** failures, LONGEST_RETRY) * (1 + Math.random() / 2);
    setTimeout(() => {
      if (this.#entries.get(key)?.error) this.#entries.delete(key);
      this.onChange();
    }, wait);
  }

  /** @param {string} key A block that is neither kept nor given up, for a download. */
  async once(key) {
    const request = { signal: new AbortController().signal, isAhead: false, isRetry: true, waited: 0, onProgress() {} };
    let packed;
    while (!packed) packed = await this.source(key, request);
    return unpack(packed);
  }

  forgetFailures() {
    for (const [key, { error }] of this.#entries) if (error) this.#entries.delete(key);
  }
}
