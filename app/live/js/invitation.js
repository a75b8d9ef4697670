// The QR code and the short address, which fill the screen at the start and whenever the teacher asks.
import { one, targetOf, write } from "../../../static/js/view/dom.js";

const filled = new WeakMap();

/** @type {(slot: Element, html: string) => void} The markup is made by the package's own escaping templates. */
export function fill(slot, html) {
  if (filled.get(slot) !== html) slot.innerHTML = html;
  filled.set(slot, html);
}

/** @param {HTMLElement} root @returns {(large: boolean) => Promise<void>} fetches the address, and may show it large */
export function bindInvitation(root) {
  const [dialog, menu] = [one(root, ".live-join"), one(root, ".live-menu")];
  // A clicker's first press puts the code away, and does not turn the slide behind it.
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Escape") menu.open = false;
    if (!dialog.open || !["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    dialog.close();
  };
  addEventListener("keydown", onKey, true);
  addEventListener("click", (event) => {
    if (!targetOf(event, ".live-menu")) menu.open = false;
  });
  return async (large) => {
    const invitation = await fetch("invitation")
      .then((answer) => answer.json())
      .catch(() => undefined); // The socket says that the server is out of reach.
    if (!invitation) return;
    write(one(root, "[data-address]"), invitation.address);
    for (const name of ["join", "saved"]) fill(one(root, `[data-slot=${name}]`), invitation[name]);
    if (large && !dialog.open) dialog.showModal();
  };
}
