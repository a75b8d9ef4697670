// A presenter's clicker sends PageDown and PageUp. PageDown reveals, then moves on; PageUp goes back a step.
import { BLANK } from "../../../static/js/state/rules.js";
import { pick } from "../../../static/js/state/values.js";
import { settingsOfPart } from "../../../static/js/transport/keys.js";
import { press } from "../../../static/js/view/actions.js";
import { all, isShowing, one, targetOf } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

// Not the theme's menu, which keeps the focus after a pick.
const KEEPS_ITS_KEYS = "textarea, [data-share]";
const TEXT_SCALES = [1, 0.96, 0.92, 0.88, 0.84, 0.8, 0.76, 0.72];

// The button lies outside the part, but must no more answer an unseen question than the options may.
extensions.effects.reveal = (widget) => {
  if (widget.partOf(one(widget.root, "[data-part=tour]")).isCurrent) widget.act({ guess: "skip" });
};

/** @param {Widget} widget @param {KeyboardEvent} event */
function followClicker(widget, event) {
  const { root, state, flags } = widget;
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by || isModified || !flags.has("touring") || targetOf(event, KEEPS_ITS_KEYS)) return;
  event.preventDefault();
  const reveals = by > 0 && state.guess === "none";
  const button = reveals ? one(root, "[data-action=reveal]") : all(root, ".tour-steps li a")[state.step - 1 + by];
  if (button && !event.repeat) press(widget, button);
}

/**
 * Gives the slide the largest text at which the window does not scroll. If it must scroll anyway, the text stays large.
 * @param {HTMLElement} slide
 */
function fitText(slide) {
  if (!isShowing(slide)) return;
  const page = document.documentElement;
  for (const scale of TEXT_SCALES) {
    slide.style.setProperty("--text-scale", String(scale));
    if (page.scrollHeight <= page.clientHeight) return;
  }
  slide.style.removeProperty("--text-scale");
}

extensions.afterShow.push(({ name, widget, element }) => {
  if (name !== "tour") return;
  fitText(element);
  for (const [place, link] of all(widget.root, ".tour-steps li a").entries())
    link.classList.toggle("answered", (widget.state.guesses[place] ?? BLANK) !== BLANK);
});

extensions.setUp.tour = ({ widget, element }) => {
  addEventListener("keydown", (event) => followClicker(widget, event));
  addEventListener("resize", () => fitText(element));
};

// After a detour, the link to the tour leads back to the last step answered.
extensions.changes.resumeTour = ({ state }) => ({ view: "lesson", step: state.step || state.guesses.length || 1 });

// The lesson takes the tour's seed and sizes too, so that it shows the step's own figures.
extensions.changes.explore = (widget, data) => {
  const { config, state } = widget;
  const ofTheTour = pick(settingsOfPart(config, "tour", state), Object.keys(config.parts.tour.overrides));
  return { ...ofTheTour, ...extensions.changes.set(widget, data) };
};
