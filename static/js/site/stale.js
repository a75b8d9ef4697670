// A browser may keep this page in its cache after another export has replaced the files that it names.
import { one } from "../view/dom.js";

const ADDRESS_BAR_DELAY = 400; // ms; by then the address holds her last action (page/address.js)

/** Reloading a course page does not reload a cached frame in it, so the frame has to do that itself. */
export async function reloadIfStale() {
  const html = await fetch(location.href, { cache: "reload" })
    .then((answer) => answer.text())
    .catch(() => "");
  const latest = new DOMParser().parseFromString(html, "text/html").querySelector("script#contents");
  if (latest && latest.textContent !== one(document, "#contents").textContent)
    setTimeout(() => location.reload(), ADDRESS_BAR_DELAY);
}

/** A host with several caches may answer a reload with the old page again, which must not then reload for ever. */
export function reloadOnceIfStale() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (visit?.type !== "reload") reloadIfStale();
}
