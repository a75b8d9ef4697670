// A fitted frame cannot scroll to keep a control still (static/js/view/anchor.js). So there, while someone changes the
// world, the notice at the card's top keeps the room that it had, until that top next comes into view.
import { one, targetOf } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

extensions.setUp.log = ({ element }) => {
  const card = /** @type {HTMLElement | null} */ (element.closest("[data-card]"));
  if (parent === window || !card) return;
  const room = one(card, ":scope > .world-room");
  const hold = (/** @type {Event} */ event) => {
    if (!targetOf(event, "[data-section=worlds] :is(input, button)") || room.style.display) return;
    const height = one(room, ".notice")?.getBoundingClientRect().height;
    room.style.cssText = height ? `display: block; height: ${height}px` : "display: none";
  };
  for (const type of ["input", "click"]) card.addEventListener(type, hold, true);
  const release = new IntersectionObserver((entries) => {
    if (entries.at(-1)?.isIntersecting) room.style.cssText = "";
  });
  release.observe(one(card, ".scene"));
};
