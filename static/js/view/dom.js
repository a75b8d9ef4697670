// Finding and writing elements.

/** @type {(within: ParentNode, selector: string) => HTMLElement[]} */
export const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(within: ParentNode, selector: string) => any} An element that the markup is sure to have. */
export const one = (within, selector) => within.querySelector(selector);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const targetOf = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {(element: Element) => boolean} */
export const isShowing = (element) => !element.closest("[hidden], details:not([open])");

/** @type {(element: Element, text: string) => void} Writing the same text again would cost a layout. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
