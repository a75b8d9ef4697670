// A click on the student's plot places a nudge there.
import { onStep } from "../../../static/js/state/values.js";
import { appended } from "../../../static/js/view/actions.js";
import { extensions } from "../../../static/js/view/extensions.js";

extensions.picks.nudge = (widget, plot, event) => {
  const { min, max, step } = widget.config.specs.aim;
  const { x, y } = plot.pointAt(event);
  if (x < plot.scene.x[0] || x > plot.scene.x[1] || y < plot.scene.y[0]) return;
  const aim = onStep(Math.min(max, Math.max(min, x)), step);
  widget.act({ aim, ...appended(widget, "own", aim) });
};
