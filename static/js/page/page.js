// Starts a whole page, wherever its blocks come from.
import { flagsOf, holds } from "../state/flags.js";
import { readLink } from "../state/link.js";
import { downloadBlock, MissingFile } from "../transport/download.js";
import { PLOTS } from "../transport/keys.js";
import { all, nextPaint, one } from "../view/dom.js";
import { paintWithoutCss } from "../view/internals.js";
import { Widget } from "../view/widget.js";
import { AddressBar } from "./address.js";
import { keepDrafts } from "./drafts.js";
import { reportHeight } from "./frame-height.js";
import { noteCutLink } from "./hand-in.js";
import { arrived, loadScript, whenArrived } from "./scripts.js";
import { bindShare } from "./share.js";
import { reloadIfStale } from "./stale.js";

/** @type {(root: HTMLElement, notes: string[]) => void} */
function showNotes(root, notes) {
  if (!notes.length) return;
  const template = one(root, "template[data-notes]");
  const items = notes.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  one(template.content, "ul").append(...items);
  template.replaceWith(template.content);
}

/** @param {Widget} widget Markup that the first screen does not show comes after the script. */
function renderWhileThePageArrives(widget) {
  if (document.readyState !== "loading") return;
  const timer = setInterval(() => widget.render(), 100);
  addEventListener("DOMContentLoaded", () => {
    clearInterval(timer);
    widget.render();
  });
}

/**
 * The first screen came filled in, perhaps for other settings than the link's. What they do not show is put away.
 * @type {(root: HTMLElement, flags: Flags) => void}
 */
function putAwayUnwanted(root, flags) {
  if (document.documentElement.classList.contains("linked")) {
    for (const slot of all(root, "[data-readout], [data-text], [data-html], [data-roll]")) slot.replaceChildren();
    for (const floor of all(root, "[data-has]")) floor.dataset.has = "";
    document.documentElement.classList.remove("linked");
  }
  for (const element of all(root, "[data-early]").filter(({ dataset }) => !holds(dataset.when, flags))) {
    const template = document.createElement("template");
    template.dataset.when = element.dataset.when;
    element.replaceWith(template);
    template.content.append(element);
  }
}

/**
 * @param {(key: string, request: BlockRequest, config: Config) => ReturnType<BlockSource>} fetchBlock gives a block
 *   that is not among the first screen's
 * @param {(config: Config) => Promise<unknown>} loadBokeh
 */
export function startPage(fetchBlock, loadBokeh = ({ addresses }) => loadScript(addresses.bokeh)) {
  const root = one(document, ".nudgelab");
  const [config, firstBlocks] = ["#config", "#blocks"].map((id) => JSON.parse(one(document, id).textContent));
  const { state, notes } = readLink(config, location.search);
  noteCutLink(config, notes);
  showNotes(root, [config.fault, ...notes.values()].filter(Boolean));
  putAwayUnwanted(root, flagsOf(config, state));

  /** @param {BlockRequest} request A server makes the empty plots once it has started. Other pages hold them. */
  async function plots(request) {
    await nextPaint();
    const [layouts] = await Promise.all([
      config.addresses.plots ? downloadBlock(config.addresses.plots, request) : whenArrived("layouts"),
      window.Bokeh ?? loadBokeh(config),
    ]);
    paintWithoutCss();
    return layouts;
  }
  /** @type {BlockSource} */
  async function source(key, request) {
    try {
      return firstBlocks[key] ?? (await (key === PLOTS ? plots(request) : fetchBlock(key, request, config)));
    } catch (error) {
      if (error instanceof MissingFile && !request.isAhead) reloadIfStale(() => addressBar.write());
      throw error;
    }
  }

  const widget = new Widget(root, config, state, source, arrived);
  window.nudgelab = widget;
  const addressBar = new AddressBar(widget);
  // A link may imply more than it says. One with a slip stays as it came, so that it can be mended.
  if (location.search && !notes.size) addressBar.write();
  bindShare(widget);
  if (one(root, "[data-draft]")) keepDrafts(widget);
  reportHeight();
  renderWhileThePageArrives(widget);
  addEventListener("online", () => widget.retry());
  return { widget, addressBar };
}
