// Keeps a link's choices with the deck that they were made on, and shows how far they have got.
import { BLANK } from "../../../static/js/state/rules.js";
import { all, one, write } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

const TIE = 1e-12;

/** @type {(state: State) => boolean} The warm-up is the same in every deck. */
const dependsOnDeck = ({ choices }) => [...choices.slice(1)].some((letter) => letter !== BLANK);

/** @type {(widget: Widget) => "this" | "other" | "unknown"} Which deck were the choices made on? */
function deckOfChoices({ config, state }) {
  const { fingerprint, written } = /** @type {any} */ (config.specs.deck);
  if (!dependsOnDeck(state) || state.deck === fingerprint) return "this";
  if (state.deck || state.choices.length > config.specs.case.max + 1) return "other";
  return written && config.host !== "card" ? "unknown" : "this";
}

extensions.changes.choose = (widget, { letter }) => {
  if (deckOfChoices(widget) === "other") return {};
  const { written } = /** @type {any} */ (widget.config.specs.deck);
  return dependsOnDeck(widget.state) ? { choice: letter } : { choice: letter, deck: written };
};

// The draw is kept nowhere, so it cannot enter a score.
extensions.effects.runOnce = ({ root }) => {
  let left = Math.random();
  const runs = all(root, "[data-chance]");
  let drawn = runs[0];
  for (const run of runs) {
    if (left >= 0) drawn = run;
    left -= Number(run.dataset.chance);
  }
  // As a new element, it moves its weights again even if the outcome is the same as before.
  for (const run of runs) run.hidden = run !== drawn;
  drawn.replaceWith(drawn.cloneNode(true));
};

// Counts and means, over the cases answered so far, of risks that Python worked out.
/** @type {(element: HTMLElement, choices: string, scores: Record<number, any>) => void} */
function showScore(element, choices, scores) {
  const answered = [...choices]
    .map((letter, index) => scores[index] && { ...scores[index], yours: scores[index].risks[letter] })
    .filter((row) => row?.yours !== undefined);
  const count = answered.length;
  /** @type {(get: (row: any) => number) => string} */
  const mean = (get) =>
    count ? (answered.reduce((sum, row) => sum + get(row), 0) / count).toFixed(4).replace("-", "−") : "–";
  const best = answered.filter((row) => row.yours <= row.best + TIE).length;
  const better = answered.filter((row) => row.yours < row.chance - TIE).length;
  const cases = `${count} scored case${count === 1 ? "" : "s"}`;
  /** @type {Record<string, string | number>} */
  const values = {
    summary: count ? `You did better than guessing on ${better} of ${cases}, and made the best choice on ${best}.` : "",
    answered: count,
    best_choices: best,
    yours: mean((row) => row.yours),
    chance: mean((row) => row.chance),
    best: mean((row) => row.best),
    score: mean((row) => row.yours - row.chance),
  };
  for (const slot of all(element, "[data-score]")) write(slot, String(values[slot.dataset.score ?? ""]));
  one(element, "[data-paper]").hidden = !count;
}

// The strip holds a few cases at a time, so that a long deck costs no more than a short one.
/** @type {(card: HTMLElement, choices: string, present: number, last: number) => void} */
function showProgress(card, choices, present, last) {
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

/** @type {(widget: Widget, card: HTMLElement) => void} */
function showDeck(widget, card) {
  const deck = deckOfChoices(widget);
  card.dataset.deck = deck;
  for (const notice of all(card, "[data-deck-notice]")) {
    notice.hidden = notice.dataset.deckNotice !== deck;
    notice.toggleAttribute("data-notice", !notice.hidden);
  }
  for (const button of all(card, "[data-action=choose]")) {
    button.toggleAttribute("disabled", deck === "other");
    if (deck === "other") button.setAttribute("aria-pressed", "false");
  }
  showProgress(card, deck === "other" ? "" : widget.state.choices, widget.state.case, widget.config.specs.case.max);
}

extensions.afterShow.push(({ widget, element, state }, { data: { scores } }) => {
  if (scores) showScore(element, deckOfChoices(widget) === "other" ? "" : state.choices, scores);
});

// The strip must keep up even while a case is on its way.
extensions.setUp.case = ({ widget, element }) =>
  widget.addEventListener("render", () =>
    showDeck(widget, /** @type {HTMLElement} */ (element.closest("[data-card]"))),
  );
