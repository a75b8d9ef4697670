// Whatever removes some of a student's work says so, and can be undone until she begins new work.
import { pick, same } from "../state/values.js";
import { goesBeyond, inWords, lostEntries } from "../state/work.js";
import { isShowing, one, write } from "./dom.js";
import { followControls, showNearby } from "./nearby.js";

/** @param {Widget} widget */
export function offerUndo(widget) {
  const { config, root } = widget;
  const notice = one(root, "[data-undo]");
  if (!notice) return; // In a class's game, only the teacher can clear the rolls.
  /** @type {{ words: string, values: State }[]} the latest last */
  const undoable = [];
  let isUndoing = false;
  followControls(widget);

  function show() {
    notice.hidden = !undoable.length;
    write(one(notice, "span"), undoable.at(-1)?.words ?? "");
  }

  widget.addEventListener("change", (event) => {
    if (isUndoing) return;
    const [before, now] = [/** @type {CustomEvent<State>} */ (event).detail, widget.state];
    const names = Object.keys(config.work);
    // Undoing would now write over what she has done since.
    if (names.some((name) => goesBeyond(config, name, now[name], before[name]))) undoable.length = 0;
    /** @type {[string, number][]} */
    const lost = [];
    for (const name of names) {
      const count = lostEntries(config, name, before[name], now[name]);
      // A field has an undo of its own, and to change one's answer is not to lose it.
      const isBeingEdited =
        one(root, `[data-setting=${name}]:focus`) || widget.lastControl?.closest(`[data-edits=${name}]`);
      if (count && !isBeingEdited) lost.push([name, count]);
    }
    if (lost.length) {
      // Work makes sense only in the world that it was done in, so that comes back with it.
      const changed = Object.keys(now).filter((name) => !same(before[name], now[name]));
      const worlds = lost.flatMap(([name]) => config.work[name].world);
      undoable.push({ words: `That removed ${inWords(config, lost)}.`, values: pick(before, [...changed, ...worlds]) });
      widget.addEventListener("render", () => undoable.length && showNearby(widget, notice), { once: true });
    }
    show();
  });

  function returnFocus() {
    const control = widget.lastControl;
    if (notice.hidden && control && isShowing(control)) control.focus({ preventScroll: true });
  }
  one(notice, "[data-restore]").addEventListener("click", () => {
    isUndoing = true;
    widget.act(undoable.pop()?.values ?? {});
    isUndoing = false;
    show();
    returnFocus();
  });
  one(notice, "[data-close]").addEventListener("click", () => {
    undoable.length = 0;
    show();
    returnFocus();
  });
}
