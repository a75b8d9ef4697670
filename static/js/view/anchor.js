// A section's controls change the card above them, which may grow. The window then scrolls to keep the control still.
// A browser's own scroll anchoring, where there is any, holds the top of the window and not the control.
import { isShowing, targetOf } from "./dom.js";

export class ScrollAnchor {
  /** @type {HTMLElement | null} the control that was used last, if it is in a section */
  #control = null;
  /** @type {number | undefined} */
  #top;

  /** @param {HTMLElement} root */
  constructor(root) {
    const follow = (/** @type {Event} */ event) => {
      this.#control = targetOf(event, "[data-section] :is(input, button)");
    };
    for (const type of ["input", "click"]) root.addEventListener(type, follow, true);
  }

  /** Where the control is in the window, unless it is hidden. */
  #place() {
    if (!this.#control?.isConnected || !isShowing(this.#control)) return undefined;
    return this.#control.getBoundingClientRect().top;
  }

  /** Call this before the page changes. */
  measure() {
    const top = this.#place();
    this.#top = top !== undefined && top >= 0 && top < innerHeight ? top : undefined;
  }

  /** And this after. */
  restore() {
    if (this.#top === undefined) return;
    const moved = (this.#place() ?? this.#top) - this.#top;
    if (Math.abs(moved) >= 1) scrollBy(0, moved);
  }
}
