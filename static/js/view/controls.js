// Native inputs, bound both ways to the settings that their data-setting names.
import { holds } from "../state/flags.js";
import { asText, isOffered, readValue, same, shown } from "../state/values.js";
import { all, targetOf, write } from "./dom.js";

/** @type {(list: string[], item: string, present: boolean) => string[]} */
export const withItem = (list, item, present) => [...list.filter((each) => each !== item), ...(present ? [item] : [])];

/** @type {(widget: Widget, name: string) => Spec} A setting's spec, with any limit that another setting puts on it. */
export function presentSpec({ config, state }, name) {
  const spec = config.specs[name];
  const limit = config.rules.find(({ kind, setting }) => kind === "Below" && setting === name)?.limit;
  if (!limit || spec.only) return spec;
  return {
    ...spec,
    max: state[limit] - 1,
    allows: `a whole number from 0 to ${(state[limit] - 1).toLocaleString("en")}`,
  };
}

/** @type {(input: HTMLElement, message: string) => void} */
function complain(input, message) {
  const note = input.closest(".control")?.querySelector(".complaint");
  if (note) write(note, message);
}

/** @type {(widget: Widget, input: HTMLInputElement) => void} */
function takeInput(widget, input) {
  const name = input.dataset.setting ?? "";
  const [spec, kept] = [presentSpec(widget, name), widget.state[name]];
  let value = input.type === "checkbox" ? input.checked : readValue(spec, input.value);
  if (spec.kind === "names") value = readValue(spec, asText(withItem(kept, input.value, input.checked)));
  const emptied = value === null && (input.required || input.validity.badInput);
  if (value === undefined || emptied || !isOffered(spec, value)) {
    input.value = asText(kept);
    complain(input, `Allowed: ${spec.allows}. Kept ${shown(spec, kept)}.`);
    return;
  }
  complain(input, "");
  if (!same(value, kept)) widget.act({ [name]: value });
}

/** @param {Widget} widget */
export function bindControls(widget) {
  const { root } = widget;
  for (const type of ["input", "change"]) {
    root.addEventListener(type, (event) => {
      const input = /** @type {HTMLInputElement | null} */ (targetOf(event, "[data-setting]"));
      // A half-typed number is not yet meant, so a field waits for Enter, an arrow or the focus to leave.
      if (input && (type === "change" || input.type !== "number")) takeInput(widget, input);
    });
  }
  // A complaint is about what was just typed, and goes with the next thing done.
  widget.addEventListener("change", () => {
    for (const input of all(root, "[type=number]")) complain(input, "");
  });
  // The state opens and closes sections, so that a section's first frame is asked for in the same instant.
  root.addEventListener("click", (event) => {
    const section = targetOf(event, "summary")?.parentElement?.dataset.section;
    if (!section) return;
    event.preventDefault();
    widget.act({ open: withItem(widget.state.open, section, !widget.state.open.includes(section)) });
  });
  // A browser's "find in page" opens a section too.
  const onToggle = (/** @type {Event} */ event) => {
    const { dataset, open } = /** @type {HTMLDetailsElement} */ (event.target);
    if (!dataset.section)
      widget.render(); // It may hold a plot.
    else if (open !== widget.state.open.includes(dataset.section)) {
      widget.act({ open: withItem(widget.state.open, dataset.section, open) });
    }
  };
  root.addEventListener("toggle", onToggle, true);
}

const written = new WeakMap(); // input → the value that it was last given

/** @type {(input: HTMLInputElement, spec: Spec, value: any) => void} */
function showInput(input, spec, value) {
  if (written.get(input) === asText(value)) return; // Leave alone what someone is still typing.
  written.set(input, asText(value));
  if (input.type === "checkbox") input.checked = spec.kind === "names" ? value.includes(input.value) : value;
  else if (input.type === "radio") input.checked = input.value === asText(value);
  else input.value = asText(value);
  if (input.type === "range") input.setAttribute("aria-valuetext", shown(spec, value));
}

/** @param {Widget} widget */
export function showControls({ root, config: { specs }, state, flags }) {
  /** @type {(attribute: string, show: (element: any, value: string) => unknown) => void} */
  const each = (attribute, show) => {
    for (const element of all(root, `[data-${attribute}]`)) show(element, element.dataset[attribute] ?? "");
  };
  each("setting", (input, name) => showInput(input, specs[name], state[name]));
  each("value", (element, name) => write(element, shown(specs[name], state[name])));
  each("section", (details, name) => details.toggleAttribute("open", state.open.includes(name)));
  each("pressed", (button, condition) => button.setAttribute("aria-pressed", holds(condition, flags)));
  each("current", (link, condition) => link.setAttribute("aria-current", holds(condition, flags)));
  each("disabled", (button, condition) => button.toggleAttribute("disabled", holds(condition, flags)));
}
