// Links for other people: the Share panel.
import { withChanges } from "../state/rules.js";
import { pick, readValues, same, withRole } from "../state/values.js";
import { all, one, targetOf } from "../view/dom.js";
import { linkTo } from "./address.js";
import { snippet } from "./frame-height.js";

/** @type {(field: HTMLInputElement) => string} The newer clipboard call is not allowed on a classroom's plain http. */
export function copy(field) {
  field.select();
  return document.execCommand("copy") ? "Copied." : "Selected: press Ctrl+C to copy.";
}

/** @param {Widget} widget */
export function bindShare(widget) {
  const { config, root } = widget;
  const [panel, toggle] = [one(root, "[data-share]"), one(root, "[data-share-toggle]")];
  const { place, link, code, said, work, sections } = panel.elements;
  /** @type {(option: HTMLOptionElement) => State} */
  const placeOf = ({ value }) => readValues(config, Object.fromEntries(new URLSearchParams(value)));
  /** @type {(input: HTMLInputElement, on: boolean) => void} */
  const offer = (input, on) => void input.closest("label")?.toggleAttribute("hidden", !on);

  /**
   * The names ticked for the setting `hide` or `omit`, of those that apply to what is shared.
   * @type {(setting: string, applies: (name: string) => boolean) => string[]}
   */
  function ticked(setting, applies) {
    const boxes = /** @type {HTMLInputElement[]} */ (all(panel, `input[name=${setting}]`));
    for (const box of boxes) {
      offer(box, applies(box.value));
      // What a quiz hides stays hidden in any link that a student makes from it.
      if (widget.state[setting].includes(box.value)) Object.assign(box, { checked: true, disabled: true });
    }
    const names = boxes.filter((box) => box.checked && applies(box.value)).map((box) => box.value);
    return [...new Set([...widget.state[setting], ...names])];
  }

  function update() {
    if (panel.hidden) return;
    const { state } = widget;
    const [option] = place.selectedOptions;
    const offered = option.dataset.controls.split(" ");
    const hide = ticked("hide", (name) => offered.includes(name));
    const omit = ticked("omit", (name) => offered.includes(`omit=${name}`));
    sections.hidden = !one(sections, "label:not([hidden])");
    one(panel, "[data-shows-answers]").hidden = hide.includes("answers") || !one(panel, "[value=answers]").checked;

    const own = [...withRole(config, "work"), ...withRole(config, "solution")].filter(
      (name) => !same(state[name], config.defaults[name]) && !hide.includes(name),
    );
    offer(work, own.length > 0);
    const changes = { ...placeOf(option), ...pick(config.defaults, work.checked ? [] : own), hide, omit };
    // To hide the wind is to turn it off, and not to fix it in place.
    for (const name of withRole(config, "secret")) {
      if (hide.includes(name) && !state.hide.includes(name)) Object.assign(changes, { [name]: false });
    }
    link.value = linkTo(config, withChanges(config, state, changes));
    code.value = snippet(link.value, option.dataset.height);
    said.value = "";
    panel.elements.step.parentElement.hidden = true;
  }

  function followPlace() {
    const isHere = (/** @type {HTMLOptionElement} */ option) =>
      !widget.differInPlace(widget.state, { ...widget.state, ...placeOf(option) });
    place.selectedIndex = Math.max(0, [...place.options].findLastIndex(isHere));
    // An option that leaves the place as it is has a use only where no other fits.
    for (const option of place.options) option.hidden = isHere(option) && !option.selected;
  }

  /** @param {boolean} open */
  function show(open) {
    panel.hidden = !open;
    toggle.setAttribute("aria-expanded", open);
    update();
  }

  toggle.addEventListener("click", () => show(panel.hidden));
  panel.addEventListener("input", (/** @type {Event} */ event) => {
    // A quiz must not open with its author's own answers in it.
    if (targetOf(event, "[value=answers]:checked")) work.checked = false;
    update();
  });
  panel.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  panel.parentElement.addEventListener("keydown", (/** @type {KeyboardEvent} */ { key }) => {
    if (key !== "Escape" || panel.hidden) return;
    show(false);
    toggle.focus();
  });
  panel.addEventListener("click", (/** @type {Event} */ event) => {
    const field = targetOf(event, "[data-copy]")?.dataset.copy;
    if (field) said.value = copy(panel.elements[field]);
  });
  widget.addEventListener("change", (event) => {
    if (widget.differInPlace(/** @type {CustomEvent<State>} */ (event).detail, widget.state)) followPlace();
    update();
  });
  followPlace();
  const isLocal = location.protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  one(panel, "[data-local]").hidden = !isLocal;
}
