// Finding and writing elements.

/** @type {(within: ParentNode, selector: string) => HTMLElement[]} */
export const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(within: ParentNode, selector: string) => any} An element that the markup is sure to have. */
export const one = (within, selector) => within.querySelector(selector);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const targetOf = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @type {(element: Element) => boolean} */
export const isShowing = (element) => !element.closest("[hidden], details:not([open])");

/**
 * Writing the same text again would cost a layout, and a new node would have every `:has` above it checked again.
 * @type {(element: Element, text: string) => void}
 */
export function write(element, text) {
  if (element.textContent === text) return;
  const { firstChild, lastChild } = element;
  if (text && firstChild instanceof Text && firstChild === lastChild) firstChild.data = text;
  else element.textContent = text;
}

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A tab in the background, or a frame off the screen, is never painted. */
export const nextPaint = () =>
  new Promise((resolve) => {
    setTimeout(resolve, 200);
    requestAnimationFrame(() => setTimeout(resolve));
  });
