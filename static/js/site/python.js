// The queue of blocks that Python must make. Its worker starts only when one is needed on screen.
import { copyAsJavaScript, explain, WRONG_TYPE } from "./fetching.js";

const DOWNLOAD_SHARE = 0.9; // of a waiting part's bar, since Python still has to start

export class Python {
  /** @type {Map<string, boolean>} whether each is needed now */
  #wanted = new Map();
  /** @type {Worker | undefined} */
  #worker;
  #ready = false;
  #loaded = 0;
  /** @type {{ key: string, token: string, overtaken?: boolean } | undefined} */
  #job;
  #canInterrupt = true;

  /**
   * @param {SiteContents} contents
   * @param {{ answer(result: Result): void, fail(key: string, why: string): void, loading(share?: number): void }} page
   */
  constructor(contents, page) {
    this.contents = contents;
    this.page = page;
  }

  /** @param {[key: string, now: boolean][]} asked @param {string[]} dropped */
  update(asked, dropped) {
    for (const key of dropped) this.#wanted.delete(key);
    for (const [key, now] of asked) this.#wanted.set(key, now);
    this.#carryOn();
  }

  get #needed() {
    return [...this.#wanted.keys()].filter((key) => this.#wanted.get(key));
  }

  #carryOn() {
    const [needed, job] = [this.#needed, this.#job];
    if (!this.#worker && needed.length) this.#start();
    this.page.loading(this.#worker && !this.#ready && needed.length ? this.#loaded : undefined);
    if (job && (!this.#wanted.has(job.key) || (needed.length && !needed.includes(job.key)))) {
      job.overtaken = true;
      URL.revokeObjectURL(job.token);
    }
    const [key] = [...needed, ...this.#wanted.keys()];
    if (job || !key || !this.#ready) return;
    this.#job = { key, token: this.#canInterrupt ? URL.createObjectURL(new Blob(["wanted"])) : "" };
    this.#worker?.postMessage(this.#job);
  }

  /** @param {string} [copy] The address of a copy of the worker's script, if the browser refused the host's. */
  #start(copy) {
    const files = Object.entries(this.contents.python).map(([name, { address, size }]) => [
      name,
      { address: new URL(address, location.href).href, size },
    ]);
    try {
      this.#worker = new Worker(copy ?? this.contents.worker, { type: "module" });
    } catch (error) {
      return this.#stop(explain(error));
    }
    this.#worker.onerror = (error) => {
      if (error instanceof ErrorEvent)
        this.#stop(explain(error)); // It loaded, and then threw.
      else if (copy) this.#stop(WRONG_TYPE);
      else
        copyAsJavaScript(this.contents.worker).then(
          (address) => this.#start(address),
          (failure) => this.#stop(explain(failure)),
        );
    };
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.postMessage({ files: Object.fromEntries(files) });
  }

  /** @param {string} why The next block that is needed starts a new worker. */
  #stop(why) {
    this.#worker?.terminate();
    [this.#worker, this.#job, this.#ready, this.#loaded] = [undefined, undefined, false, 0];
    this.page.loading();
    for (const key of this.#needed) {
      this.#wanted.delete(key);
      this.page.fail(key, why);
    }
  }

  /** @param {WorkerNews} news */
  #hear({ loaded, ready, failure, progress, result }) {
    const job = this.#job;
    if (failure) return this.#stop(failure);
    this.#loaded = loaded ?? this.#loaded;
    if (loaded) for (const key of this.#needed) this.page.answer({ key, progress: DOWNLOAD_SHARE * loaded });
    this.#ready ||= Boolean(ready);
    if (job && progress !== undefined && this.#wanted.get(job.key)) this.page.answer({ key: job.key, progress });
    if (job && result) {
      this.#job = undefined;
      URL.revokeObjectURL(job.token);
      if (result.block || result.error) {
        this.#wanted.delete(job.key);
        this.page.answer({ key: job.key, ...result });
      } else if (!job.overtaken) this.#canInterrupt = false; // The host's security policy forbids object URLs.
    }
    this.#carryOn();
  }
}
