// Keeps a link's choices with the deck that they were made on, and shows how far they have got.
import { BLANK } from "../../../static/js/state/rules.js";
import { all } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";
import { showScore } from "./score.js";
import { showProgress } from "./strip.js";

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

/** @type {WeakSet<Element>} */
const followed = new WeakSet();

extensions.afterShow.push(({ widget, element, state }, { data: { scores } }) => {
  const card = /** @type {HTMLElement | null} */ (element.closest("[data-card=experiments]"));
  if (!card) return;
  if (scores) showScore(element, deckOfChoices(widget) === "other" ? "" : state.choices, scores);
  if (followed.has(card)) return;
  followed.add(card);
  // The strip must keep up even while a case is on its way.
  widget.addEventListener("render", () => showDeck(widget, card));
});
