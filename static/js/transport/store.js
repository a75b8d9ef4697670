// The blocks within reach. They come with the page or over the connection, and nothing else here cares which.
import { unpack } from "./blocks.js";

const MOST_BLOCKS = 120; // more than are ever wanted at once
const FIRST_RETRY = 500; // ms, doubled at each failure in a row
const LONGEST_RETRY = 30_000;

export class Store {
  /** @type {Map<string, { block?: import("./blocks.js").Block, error?: string }>} the most recently used last */
  #entries = new Map();
  #unpacking = new Set();
  /** @type {Map<string, boolean>} whether each is needed now */
  #asked = new Map();
  /** @type {Map<string, string>} long blocks come in pieces */
  #pieces = new Map();
  #retry = FIRST_RETRY;
  /** @type {Map<string, number>} */
  progress = new Map();

  /**
   * @param {(key: string) => string | undefined} inPage gives a packed block that came with the page
   * @param {{ open: boolean, send(message: object): void } | null} connection
   * @param {() => void} onChange
   */
  constructor(inPage, connection, onChange) {
    this.inPage = inPage;
    this.connection = connection;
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
   * Fetch what is missing, and tell the server to drop whatever has been overtaken.
   * @param {string[]} needed @param {string[]} ahead
   */
  want(needed, ahead) {
    // What is on screen comes first: its neighbours are fetched once it has arrived.
    const soon = needed.every((key) => this.#entries.has(key)) ? ahead : ahead.filter((key) => this.#asked.has(key));
    const wanted = new Map([...soon, ...needed].map((key) => [key, needed.includes(key)]));
    /** @type {{ ask: Record<string, boolean>, drop: Record<string, 1> }} */
    const message = { ask: {}, drop: {} };
    for (const key of [...this.#asked.keys()].filter((each) => !wanted.has(each))) {
      message.drop[key] = 1;
      this.#asked.delete(key);
      this.progress.delete(key);
    }
    for (const [key, now] of wanted) {
      if (this.get(key) || this.#unpacking.has(key)) continue;
      const block = this.inPage(key);
      if (block) {
        // Blocks ahead are unpacked one at a time, between the frames of whatever the student is doing.
        if (now || !this.#unpacking.size) this.receive({ key, block });
      } else if (this.connection?.open && (!this.#asked.has(key) || (now && !this.#asked.get(key)))) {
        this.#asked.set(key, now);
        message.ask[key] = now;
      }
    }
    if (Object.keys({ ...message.ask, ...message.drop }).length) this.connection?.send(message);
  }

  /** @param {Result} result */
  async receive({ key, block, piece, progress, error, passing }) {
    const earlier = this.#pieces.get(key) ?? "";
    if (piece) this.#pieces.set(key, earlier + piece);
    if (progress !== undefined) this.progress.set(key, progress);
    else {
      this.#pieces.delete(key);
      this.#asked.delete(key);
      this.#unpacking.add(key);
      this.#entries.set(key, block ? { block: await unpack(earlier + block) } : { error });
      this.#unpacking.delete(key);
      this.progress.delete(key);
      if (this.#entries.size > MOST_BLOCKS) this.forget([...this.#entries.keys()][0]);
      if (passing) this.#askAgainLater(key);
      else this.#retry = FIRST_RETRY;
    }
    this.onChange();
  }

  /** @param {string} key */
  #askAgainLater(key) {
    setTimeout(() => {
      this.forget(key);
      this.onChange();
    }, this.#retry);
    this.#retry = Math.min(2 * this.#retry, LONGEST_RETRY);
  }

  forgetFailures() {
    for (const [key, { block }] of this.#entries) if (!block) this.forget(key);
  }

  /** @param {string} key */
  forget(key) {
    this.#entries.delete(key);
  }
}
