// The button that hands in a student's work, and what the page says of such a link that is cut.
import { queryFor } from "../state/link.js";
import { isCut, STAMP, stamped } from "../state/stamp.js";
import { one } from "../view/dom.js";
import { extensions } from "../view/extensions.js";
import { copy } from "./share.js";

extensions.effects.handIn = (widget, button) => {
  const { config, state } = widget;
  const group = /** @type {HTMLElement} */ (button.closest("[data-hand-in]"));
  const link = location.href.split(/[?#]/)[0] + stamped(config, queryFor(config, state), Math.floor(Date.now() / 1000));
  const field = Object.assign(one(group, "input"), { hidden: false, value: link });
  one(group, "output").value = `${copy(field)} Paste this link where your teacher asks for it.`;
  // It would no longer hold the work as it stands.
  const withdraw = () => {
    field.hidden = true;
    one(group, "output").replaceChildren();
  };
  widget.addEventListener("change", withdraw, { once: true });
};

/** @type {(config: Config, notes: Map<string, string>) => void} */
export function noteCutLink(config, notes) {
  if (!isCut(config, location.search)) return;
  notes.set(
    STAMP,
    "This link was cut short or changed after it was handed in. Some of the work may be missing. " +
      "Open the whole link if you have it. If not, start again from your teacher's link.",
  );
}
