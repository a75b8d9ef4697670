// Dragging on the floor draws the nudge, and Enter on its slider gives it.
import { ARROW_METRES, metresAt, showLastBall } from "../../../static/js/lesson/courtyard.js";
import { onStep } from "../../../static/js/state/values.js";
import { appended, press } from "../../../static/js/view/actions.js";
import { one, targetOf } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

const TIME_TO_LOOK = 700; // ms

// A second press must not spend a ball whose wind she has not seen. If she has aimed, she has seen it.
extensions.effects.nudge = (widget, button) => {
  const { rolls, push } = widget.state;
  const isDeliberate = !rolls.length || push !== 0 || showLastBall(widget.partOf(button).element) > TIME_TO_LOOK;
  if (isDeliberate) widget.act(appended(widget, "rolls", push));
};

extensions.setUp.play = (part) => {
  const { element, widget } = part;
  const { min, max, step } = widget.config.specs.push;
  for (const type of /** @type {const} */ (["click", "pointermove"])) {
    element.addEventListener(type, (event) => {
      const next = part.frame.data.rolls?.at(-1);
      if (!targetOf(event, ".stage") || !next?.follows || (type === "pointermove" && !event.buttons)) return;
      const push = (metresAt(element, event) - next.places.from) / ARROW_METRES;
      widget.act({ push: onStep(Math.min(max, Math.max(min, push)), step) });
    });
  }
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.repeat || !targetOf(event, "[data-setting=push]")) return;
    press(widget, one(element, "[data-action=nudge]"));
  });
};
