// Python in a web worker, which makes one block at a time. It starts only when a block is needed on screen.
import { blockIn, copyOfScript, Failure, MissingFile, WRONG_TYPE } from "../transport/download.js";
import { one, write } from "../view/dom.js";

const DOWNLOAD_SHARE = 0.9; // of a waiting part's bar, since Python still has to start

export class Python {
  /** @type {Promise<Worker> | undefined} */
  #started;
  /** @type {Promise<unknown>} the job that was queued last */
  #queue = Promise.resolve();
  /** @type {Set<BlockRequest>} those that wait for Python to start */
  #waiting = new Set();
  #canInterrupt = true;

  /** @param {SiteContents} contents @param {HTMLElement} notice says that Python is loading */
  constructor(contents, notice) {
    this.contents = contents;
    this.notice = notice;
    const bytes = Object.values(contents.python).reduce((sum, { size }) => sum + size, 0);
    write(one(notice, "[data-size]"), String(Math.round(bytes / 1e6)));
  }

  /** @type {BlockSource} */
  async make(key, request) {
    if (request.isAhead && !this.#started) return undefined;
    await this.#whenStarted(request);
    const job = this.#queue.then(() => this.#run(key, request));
    this.#queue = job.catch(() => {});
    return blockIn(await job);
  }

  /** @param {BlockRequest} request */
  async #whenStarted(request) {
    const stopWaiting = () => {
      this.#waiting.delete(request);
      if (!this.#waiting.size) this.notice.hidden = true;
    };
    if (!request.isAhead) this.#waiting.add(request);
    request.signal.addEventListener("abort", stopWaiting);
    this.#started ??= this.#start().catch((error) => {
      this.#started = undefined;
      throw error;
    });
    return this.#started.finally(stopWaiting);
  }

  /** @param {number} share Once all has come, Python still has to start, which takes an unknown time. */
  #showLoading(share) {
    this.notice.hidden = !this.#waiting.size;
    const bar = one(this.notice, "progress");
    if (share && share < 1) bar.value = share;
    else bar.removeAttribute("value");
    if (share) for (const { onProgress } of this.#waiting) onProgress(DOWNLOAD_SHARE * share);
  }

  /**
   * @param {string} [copy] The address of a copy of the worker's script, if the browser refused the host's.
   * @returns {Promise<Worker>}
   */
  async #start(copy) {
    this.#showLoading(0);
    const files = Object.entries(this.contents.python).map(([name, { address, size }]) => [
      name,
      { address: new URL(address, location.href).href, size },
    ]);
    const worker = new Worker(copy ?? this.contents.worker, { type: "module" });
    const { isRefused } = await ask(worker, { files: Object.fromEntries(files) }, (share) => this.#showLoading(share));
    if (!isRefused) return worker;
    if (copy) throw new Failure(WRONG_TYPE);
    return this.#start(URL.createObjectURL(await copyOfScript(this.contents.worker)));
  }

  /** @type {(key: string, request: BlockRequest) => Promise<Result>} */
  async #run(key, request) {
    const worker = await this.#started;
    if (!worker || request.signal.aborted) return {};
    // The worker looks this address up now and then, and gives the job up once it is gone.
    const token = this.#canInterrupt ? URL.createObjectURL(new Blob(["wanted"])) : "";
    request.signal.addEventListener("abort", () => URL.revokeObjectURL(token));
    try {
      const { result = {} } = await ask(worker, { key, token, isAhead: request.isAhead }, request.onProgress);
      // If nobody gave it up, the host's security policy forbids object URLs.
      if (!result.block && !result.error && !result.declined && !request.signal.aborted) this.#canInterrupt = false;
      return result;
    } catch (error) {
      // The worker has ended. The jobs behind this one are asked for again, and start another.
      this.#started = undefined;
      throw error;
    } finally {
      URL.revokeObjectURL(token);
    }
  }
}

/**
 * The worker's last word on a message. Any failure ends the worker.
 * @type {(worker: Worker, message: object, onProgress: (share: number) => void) => Promise<WorkerNews>}
 */
function ask(worker, message, onProgress) {
  /** @type {Promise<WorkerNews>} */
  const answer = new Promise((resolve, reject) => {
    // A plain event says that the script was not run at all, and an ErrorEvent that it threw.
    worker.onerror = (event) => (event instanceof ErrorEvent ? reject(event) : resolve({ isRefused: true }));
    worker.onmessage = (/** @type {MessageEvent<WorkerNews>} */ { data }) => {
      if (data.isMissing) reject(new MissingFile());
      else if (data.failure) reject(new Failure(data.failure, data.passing));
      else if (data.progress === undefined) resolve(data);
      else onProgress(data.progress);
    };
    worker.postMessage(message);
  });
  answer.catch(() => worker.terminate());
  return answer;
}
