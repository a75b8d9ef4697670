// Which cases are answered. The strip holds a few at a time, so that a long deck costs no more than a short one.
import { BLANK } from "../../../static/js/state/rules.js";
import { all, one, write } from "../../../static/js/view/dom.js";

/** @type {(card: HTMLElement, choices: string, present: number, last: number) => void} */
export function showProgress(card, choices, present, last) {
  /** @param {number} number The warm-up has no experiment C. */
  const isAnswered = (number) => (choices[number] ?? BLANK) !== BLANK && (number > 0 || choices[0] !== "c");
  const cells = all(card, ".case-strip button");
  const first = Math.min(present - (present % cells.length), last + 1 - cells.length);
  for (const [place, cell] of cells.entries()) {
    const number = first + place;
    write(cell, String(number));
    cell.dataset.to = `case=${number}`;
    cell.toggleAttribute("data-answered", isAnswered(number));
    cell.setAttribute("aria-current", String(number === present));
    const name = number ? `Case ${number}` : "Case 0, the warm-up";
    cell.setAttribute("aria-label", `${name}, ${isAnswered(number) ? "answered" : "not answered"}`);
  }

  const open = Array.from({ length: last }, (_, index) => index + 1).filter((number) => !isAnswered(number));
  const [done, total] = [last - open.length, last].map((count) => count.toLocaleString("en"));
  const words = open.length ? `You have answered ${done} of ${total}.` : "You have answered every case.";
  write(one(card, "[data-progress]"), words);
  one(card, "[data-finished]").hidden = open.length > 0;
  const next = open.find((number) => number > present) ?? open.find((number) => number !== present);
  const jump = one(card, "[data-unanswered]");
  jump.hidden = next === undefined || next === present + 1;
  jump.dataset.to = `case=${next}`;
}
