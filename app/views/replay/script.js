// Picking an episode from its dot, and playing its replay at its true speed.
import { withItem } from "../../../static/js/view/controls.js";
import { one, prefersStill } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

const NEAR_ENOUGH = 20; // pixels from a dot
const playing = new WeakMap();

/** @param {Part} part */
function play(part) {
  const [start, end] = part.frame.data.animation;
  const began = performance.now();
  const advance = () => {
    part.time = start + (performance.now() - began) / 1000;
    if (part.time < end) playing.set(part, requestAnimationFrame(advance));
    else part.time = Number.POSITIVE_INFINITY;
    part.draw();
  };
  cancelAnimationFrame(playing.get(part));
  part.time = start;
  playing.set(part, requestAnimationFrame(advance));
}

extensions.afterShow.push((part, frame, fresh) => fresh && frame.data.animation && !prefersStill() && play(part));
extensions.effects.playReplay = (widget, button) => play(widget.partOf(button));

// A dot of a plot that is out of date is of another log.
extensions.picks.episode = (widget, plot, event) => {
  if (widget.partOf(plot.host).isCurrent)
    widget.act({ episode: plot.dotAt(event, widget.config.specs.episode.only).index });
};

extensions.picks.replay = (widget, plot, event) => {
  if (!widget.partOf(plot.host).isCurrent || widget.flags.has("omit=replay")) return;
  const { index, off } = plot.dotAt(event);
  if (off > NEAR_ENOUGH || widget.config.specs.episode.only || widget.flags.has("hide=episode")) return;
  widget.act({ episode: index, open: withItem(widget.state.open, "replay", true) });
  one(widget.root, "[data-section=replay]").scrollIntoView({ block: "start" });
};
