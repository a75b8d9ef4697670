// A browser may keep a page open, or in its cache, after the files that it names have been replaced.
import { one } from "../view/dom.js";

const JUST_RELOADED = 10_000; // ms

/** @type {(page: ParentNode) => string} All that names the page's files. */
const filesOf = (page) => ["#config", "#contents"].map((id) => one(page, `script${id}`)?.textContent).join();

/**
 * Reloading a course page does not reload a cached frame in it, so the frame has to do that itself.
 * @param {() => void} beforeReload
 */
export async function reloadIfStale(beforeReload) {
  // A host with several caches may answer a reload with the old page again, which must not then reload for ever.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (visit?.type === "reload" && performance.now() < JUST_RELOADED) return;
  const html = await fetch(location.href, { cache: "reload" })
    .then((answer) => answer.text())
    .catch(() => "");
  const latest = new DOMParser().parseFromString(html, "text/html");
  if (!one(latest, "script#config") || filesOf(latest) === filesOf(document)) return;
  beforeReload();
  location.reload();
}
