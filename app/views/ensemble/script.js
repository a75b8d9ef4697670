// A link to one of the card's sections opens at that section, which would otherwise be screens below.
import { all, isShowing } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

/** @type {WeakSet<Widget>} */
const arrived = new WeakSet();

/** @param {Widget} widget */
function openAtSection(widget) {
  const { root, state } = widget;
  const open = all(root, "[data-section][open]").filter(isShowing);
  const game = open.find(({ dataset }) => dataset.section === "own" && state.own.length);
  const section = game ?? open[0];
  if (!section?.closest("[data-card=ensemble]")) return;
  // What lies above is still filling in, so the page is held there until all has come or the reader takes over.
  const done = new AbortController();
  const hold = () => {
    const padding = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
    scrollBy(0, section.getBoundingClientRect().top - padding); // Unlike scrollIntoView, this leaves a course page where it is.
    if (!all(root, "[aria-busy=true]").some(isShowing)) done.abort();
  };
  widget.addEventListener("render", hold, { signal: done.signal });
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => done.abort(), { signal: done.signal });
  }
}

extensions.afterShow.push(({ widget }) => {
  if (arrived.has(widget)) return;
  arrived.add(widget);
  if (widget.config.host !== "card" && !scrollY) openAtSection(widget);
});
