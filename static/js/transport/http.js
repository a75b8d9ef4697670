// Fetches the blocks that are needed now, one HTTP request each, until the socket is open.

export class HttpFetcher {
  /** @type {Map<string, { now: boolean, request: AbortController }>} */
  #unanswered = new Map();

  /** @param {string} address @param {(result: Result) => void} onResult */
  constructor(address, onResult) {
    this.address = address;
    this.onResult = onResult;
  }

  /** @param {{ ask?: Record<string, boolean>, drop?: Record<string, 1> }} message as for the channel */
  send({ ask = {}, drop = {} }) {
    for (const key of Object.keys(drop)) this.#drop(key);
    for (const [key, now] of Object.entries(ask)) {
      const request = new AbortController();
      this.#unanswered.set(key, { now, request });
      if (now) this.#fetch(key, request.signal); // Looking ahead would hold up the scripts.
    }
  }

  /** Stops, and gives what is still to be asked for. */
  finish() {
    const ask = Object.fromEntries([...this.#unanswered].map(([key, { now }]) => [key, now]));
    for (const key of Object.keys(ask)) this.#drop(key);
    return ask;
  }

  /** @param {string} key */
  #drop(key) {
    this.#unanswered.get(key)?.request.abort();
    this.#unanswered.delete(key);
  }

  /** @param {string} key @param {AbortSignal} signal */
  async #fetch(key, signal) {
    const result = await fetch(`${this.address}?${new URLSearchParams({ key })}`, { signal })
      .then((response) => (response.ok ? response.json() : Promise.reject()))
      .catch(() => ({ error: "The server is out of reach.", passing: true }));
    if (signal.aborted) return;
    if (!("progress" in result)) this.#unanswered.delete(key);
    this.onResult({ key, ...result });
  }
}
