// Stands in for the server's channel (app/server/channel.py): blocks come from files, or else from Python in a worker.
import { all, one } from "../view/dom.js";
import { download, explain } from "./fetching.js";
import { Python } from "./python.js";
import { reloadIfStale, reloadOnceIfStale } from "./stale.js";

const widget = window.nudgelab;
/** @type {SiteContents} */
const contents = JSON.parse(one(document, "#contents").textContent);
one(widget.root, ".sticky").append(one(document, "#notices").content);
const [onDisk, loading] = all(widget.root, ".site-notices > *");
onDisk.hidden = location.protocol !== "file:";
one(widget.root, ".sticky").before(onDisk); // It stays, so it must not cover anything.

/** @type {(text: string) => void} */
let listener;
/** @type {Map<string, boolean>} the files on their way, and whether each is needed now */
const fetching = new Map();

/** @param {Result} result Never heard in the middle of the store's own asking. */
const answer = (result) => queueMicrotask(() => listener(JSON.stringify(result)));

/** @type {(key: string, why: string) => void} */
function fail(key, why) {
  if (onDisk.hidden) reloadOnceIfStale();
  answer({ key, error: why });
}

/** @param {number} [share] Once all has come, Python still has to start, which takes an unknown time. */
function showLoading(share) {
  loading.hidden = share === undefined;
  const bar = one(loading, "progress");
  if (share && share < 1) bar.value = share;
  else bar.removeAttribute("value");
}

/** @param {string} key One that was only fetched ahead fails quietly, and is asked for again when it is needed. */
async function fetchBlock(key) {
  try {
    const block = await (await download(contents.blocks[key])).text();
    if (!block || /\s*</y.test(block)) throw new Error("A page, such as a network's sign-in, came in its place.");
    answer({ key, block });
  } catch (error) {
    if (fetching.get(key)) fail(key, explain(error));
  }
  fetching.delete(key);
}

const python = new Python(contents, { answer, fail, loading: showLoading });

/** @param {string} text */
function send(text) {
  /** @type {{ ask?: Record<string, boolean>, drop?: Record<string, 1> }} */
  const { ask = {}, drop = {} } = JSON.parse(text);
  const asked = Object.entries(ask);
  if (!onDisk.hidden) {
    for (const [key] of asked.filter(([, now]) => now)) fail(key, explain(null));
    return;
  }
  for (const key of Object.keys(drop).filter((each) => fetching.has(each))) fetching.set(key, false);
  for (const [key, now] of asked.filter(([each]) => each in contents.blocks)) {
    if (!fetching.has(key)) fetchBlock(key);
    fetching.set(key, now);
  }
  python.update(
    asked.filter(([key]) => !(key in contents.blocks)),
    Object.keys(drop),
  );
}

widget.addEventListener("retry", reloadIfStale);
addEventListener("error", ({ target }) => target instanceof HTMLScriptElement && reloadOnceIfStale(), true);
addEventListener("online", () => widget.retry());
widget.addEventListener("change", () => widget.store.forgetFailures());
widget.connection?.attach({
  send,
  onMessage(given) {
    listener = given;
  },
  onClose() {},
});
