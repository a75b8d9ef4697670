// The QR code and the short address, which fill the screen at the start and whenever the teacher asks.
import { one, targetOf, write } from "../../../static/js/view/dom.js";

const ADDRESS_CHECK_INTERVAL = 5000; // ms

const filled = new WeakMap();

/** @type {(path: string) => Promise<any>} Gives nothing while the server is out of reach. */
const fetchJson = (path) =>
  fetch(path)
    .then((answer) => answer.ok && answer.json())
    .catch(() => undefined);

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
  const address = one(root, "[data-address]");
  const update = async () => {
    const invitation = await fetchJson("invitation");
    if (!invitation) return;
    write(address, invitation.address);
    for (const name of ["join", "saved"]) fill(one(root, `[data-slot=${name}]`), invitation[name]);
  };
  const followNetwork = async () => {
    const now = await fetchJson("address");
    if (now && now.address !== address.textContent) await update();
    setTimeout(followNetwork, ADDRESS_CHECK_INTERVAL);
  };
  setTimeout(followNetwork, ADDRESS_CHECK_INTERVAL);
  return async (large) => {
    await update();
    if (large && !dialog.open) dialog.showModal();
  };
}
