// A canvas is not laid out again for paper, so each plot is printed from a picture of itself, which can shrink to fit.
import { all, isShowing } from "./dom.js";
import { canvasOf } from "./internals.js";

/** @param {Widget} widget */
export function preparePrinting(widget) {
  addEventListener("beforeprint", () => {
    for (const host of all(widget.root, "[data-plot]").filter(isShowing)) {
      const view = widget.plotAt(host)?.view;
      host.querySelector(":scope > canvas")?.remove();
      if (view) host.append(canvasOf(view));
    }
  });
}
