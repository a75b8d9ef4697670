// Tells a screen reader the new result once, when the controls have come to rest.
import { all, isShowing, one } from "./dom.js";

const REST = 600; // ms

/** @param {Widget} widget */
export function announceResults(widget) {
  const { root } = widget;
  const known = new WeakMap();
  let [timer, dragging, changed] = [0, false, false];

  function announce() {
    if (dragging || all(root, "[aria-busy=true]").some(isShowing)) return;
    const fresh = all(root, "[data-announce]").filter(
      (each) => isShowing(each) && known.get(each) !== each.textContent,
    );
    for (const result of fresh) known.set(result, result.textContent);
    const words = fresh
      .map((result) => result.textContent)
      .join(" ")
      .replace(/[ \n]+/g, " ")
      .trim();
    if (changed && words) one(root, "[data-announcer]").textContent = words;
  }

  function later() {
    clearTimeout(timer);
    timer = setTimeout(announce, changed ? REST : 0);
  }

  widget.addEventListener("change", () => {
    changed = true;
  });
  widget.addEventListener("render", later);
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      dragging = type === "pointerdown";
      later();
    });
  }
}
