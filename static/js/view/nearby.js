// Puts a notice next to the control that brought it about, where the eye and the Tab key both find it.
import { isShowing, one, targetOf } from "./dom.js";

/** @param {Widget} widget */
export function followControls(widget) {
  const note = (/** @type {Event} */ event) => {
    const control = targetOf(event, "button, a, input, textarea, [data-pick]");
    if (control && !control.closest("[data-nearby]")) widget.lastControl = control;
  };
  for (const type of ["click", "input", "change"]) widget.root.addEventListener(type, note, true);
}

/**
 * The notice goes after the control, on a line of its own, so that the control stays where it is.
 * @type {(widget: Widget, notice: HTMLElement) => void}
 */
export function showNearby({ root, lastControl: control }, notice) {
  notice.hidden = false;
  if (!control?.isConnected || control.closest("header")) return one(root, ".sticky").append(notice);
  /** @type {HTMLElement} */
  let group = control.closest(".controls") ?? control.closest(".row, [data-actions]") ?? control;
  if (group !== control && isShowing(group)) return group.append(notice);
  // A control with no group of its own, or whose group has gone, is followed by the notice.
  group = group.closest(".control, figure, [role=group]") ?? group;
  while (group.parentElement && !isShowing(group.parentElement)) group = group.parentElement;
  group.after(notice);
}
