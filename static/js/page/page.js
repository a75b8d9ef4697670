// Starts a whole page, served or exported.
import { flagsOf, holds } from "../state/flags.js";
import { readLink } from "../state/link.js";
import { all, one } from "../view/dom.js";
import { Widget } from "../view/widget.js";
import { AddressBar } from "./address.js";
import { keepDrafts } from "./drafts.js";
import { reportHeight } from "./frame-height.js";
import { noteCutLink } from "./hand-in.js";
import { arrived, loadPlots } from "./scripts.js";
import { connectToServer } from "./served.js";
import { bindShare } from "./share.js";

/** @type {(root: HTMLElement, notes: string[]) => void} */
function showNotes(root, notes) {
  if (!notes.length) return;
  const template = one(root, "template[data-notes]");
  const items = notes.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  one(template.content, "ul").append(...items);
  template.replaceWith(template.content);
}

/** @param {Widget} widget */
function renderWhileThePageArrives(widget) {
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

const root = one(document, ".nudgelab");
const [config, blocks] = ["#config", "#blocks"].map((id) => JSON.parse(one(document, id).textContent));
const { state, notes } = readLink(config, location.search);
noteCutLink(config, notes);
showNotes(root, [...notes.values()]);
putAwayUnwanted(root, flagsOf(config, state));
const widget = new Widget(root, config, state, (key) => blocks[key] ?? arrived(key));
window.nudgelab = widget;
const addressBar = new AddressBar(widget);
// A link may imply more than it says. One with a slip stays as it came, so that it can be mended.
if (location.search && !notes.size) addressBar.write();
bindShare(widget);
if (one(root, "[data-draft]")) keepDrafts(widget);
reportHeight();
renderWhileThePageArrives(widget);
loadPlots(widget);
if (config.host === "server") connectToServer(widget, () => addressBar.write());
