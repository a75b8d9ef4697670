// Whatever removes some of a student's work says so, and can be undone.
import { pick, same } from "../state/values.js";
import { losses } from "../state/work.js";
import { one, write } from "./dom.js";

/** @param {Widget} widget */
export function offerUndo(widget) {
  const notice = one(widget.root, "[data-undo]");
  /** @type {{ words: string, values: State }[]} the latest last */
  const undoable = [];

  function show() {
    notice.hidden = !undoable.length;
    write(one(notice, "span"), undoable.at(-1)?.words ?? "");
  }

  widget.addEventListener("change", (event) => {
    const { config, state } = widget;
    const before = /** @type {CustomEvent<State>} */ (event).detail;
    // Editing a field is not a loss: the field has an undo of its own.
    const lost = losses(config, before, state).filter(([name]) => !one(widget.root, `[data-setting=${name}]:focus`));
    if (!lost.length) return;
    // Work makes sense only with the settings that it was done at, so those come back with it.
    const changed = Object.keys(state).filter((name) => !same(before[name], state[name]));
    const words = lost.map(([name, count]) => `${config.specs[name].label}: ${count} removed.`).join(" ");
    undoable.push({ words, values: pick(before, changed) });
    show();
  });
  one(notice, "[data-restore]").addEventListener("click", () => {
    const last = undoable.pop();
    show();
    widget.act(last?.values ?? {});
  });
  one(notice, "[data-close]").addEventListener("click", () => {
    undoable.length = 0;
    show();
  });
}
