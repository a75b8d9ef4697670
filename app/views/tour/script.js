// A presenter's clicker sends PageDown and PageUp. PageDown reveals, then moves on; PageUp goes back a step.
import { BLANK } from "../../../static/js/state/rules.js";
import { press } from "../../../static/js/view/actions.js";
import { all, one, targetOf } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [readonly])";
const bound = new WeakSet();

// The button lies outside the part, but must no more answer an unseen question than the options may.
extensions.effects.reveal = (widget) => {
  if (widget.partOf(one(widget.root, "[data-part=tour]")).isCurrent) widget.act({ guess: "skip" });
};

/** @param {Widget} widget @param {KeyboardEvent} event */
function followClicker(widget, event) {
  const { root, state, flags } = widget;
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by || isModified || !flags.has("touring") || targetOf(event, TYPING)) return;
  event.preventDefault();
  const reveals = by > 0 && state.guess === "none";
  const button = reveals ? one(root, "[data-action=reveal]") : all(root, ".tour-steps li a")[state.step - 1 + by];
  if (button && !event.repeat) press(widget, button);
}

extensions.afterShow.push(({ name, widget }) => {
  if (name !== "tour") return;
  for (const [place, link] of all(widget.root, ".tour-steps li a").entries())
    link.classList.toggle("answered", (widget.state.guesses[place] ?? BLANK) !== BLANK);
  if (bound.has(widget)) return;
  bound.add(widget);
  addEventListener("keydown", (event) => followClicker(widget, event));
});

// After a detour, the link to the tour leads back to the last step answered.
extensions.changes.resumeTour = ({ state }) => ({ view: "lesson", step: state.step || state.guesses.length || 1 });
