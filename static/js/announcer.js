// Tells a screen reader the new result once, when the controls have come to rest.
import { isShowing } from "./part.js";

const REST = 600; // ms

export function announceResults(lab) {
  const region = lab.root.querySelector("[data-announcer]");
  const known = new WeakMap();
  let [timer, dragging, changed] = [null, false, false];

  function announce() {
    if (dragging || lab.root.querySelector("[aria-busy=true]:not([hidden] *, details:not([open]) *)")) return;
    const results = [...lab.root.querySelectorAll("[data-announce]")].filter(isShowing);
    const news = results.filter((result) => known.get(result) !== result.textContent);
    for (const result of news) known.set(result, result.textContent);
    const words = news.map((result) => result.textContent.trim()).join(" ").trim();
    if (changed && words) region.textContent = words;
  }

  function later() {
    clearTimeout(timer);
    timer = setTimeout(announce, changed ? REST : 0);
  }

  lab.addEventListener("change", () => (changed = true));
  lab.addEventListener("render", later);
  lab.root.addEventListener("pointerdown", () => (dragging = true));
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      dragging = false;
      later();
    });
  }
}
