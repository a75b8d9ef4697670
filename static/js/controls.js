// Native inputs, bound both ways to the settings that their data-setting names.
import { holds, moving } from "./state.js";
import { asText, isHeld, readValue, same, shown } from "./values.js";

/** What an input now says, or undefined if its setting does not allow that. */
function valueOf(input, { config, state }) {
  const name = input.dataset.setting;
  const spec = config.specs[name];
  if (input.type === "checkbox") return input.checked;
  const value = readValue(spec, input.value) ?? undefined;
  const pastTheLog = name === "episode" && value >= state.episodes;
  return value === undefined || pastTheLog || !isHeld(spec, value) ? undefined : value;
}

function complain(input, message) {
  const note = input.closest(".control")?.querySelector(".complaint");
  if (!note || note.textContent === message) return;
  note.textContent = message;
  input.setAttribute("aria-invalid", Boolean(message));
}

function allowed(name, { config, state }) {
  const { only, allows } = config.specs[name];
  if (name !== "episode") return allows;
  return only ? `0 to ${only.findLast((episode, place) => episode === place - 1)} in this file` : `0 to ${state.episodes - 1}`;
}

export function bindControls(lab) {
  const onEdit = ({ target: input, type }) => {
    const name = input.dataset.setting;
    if (!name) return;
    const value = valueOf(input, lab);
    if (value === undefined) {
      // Half-typed numbers are not mistakes, so the complaint waits until the field is left.
      const kept = asText(lab.state[name]);
      if (type === "change") complain(input, `Allowed: ${allowed(name, lab)}. Still showing ${kept}.`);
      return;
    }
    complain(input, "");
    if (!same(value, lab.state[name])) lab.set(moving(name, value));
  };
  lab.root.addEventListener("input", onEdit);
  lab.root.addEventListener("change", onEdit);
  // The state opens and closes sections, so that a section's first frame is asked for in the same instant.
  lab.root.addEventListener("click", (event) => {
    const section = event.target.closest("summary")?.parentElement.dataset.section;
    if (!section) return;
    event.preventDefault();
    lab.set(withSection(lab.state, section, !lab.state.open.includes(section)));
  });
  // A browser's "find in page" opens a section too.
  const onToggle = ({ target: { dataset, open } }) => {
    if (dataset.section && open !== lab.state.open.includes(dataset.section)) {
      lab.set(withSection(lab.state, dataset.section, open));
    }
  };
  lab.root.addEventListener("toggle", onToggle, true);
}

export function withSection(state, section, open) {
  return { open: [...state.open.filter((name) => name !== section), ...(open ? [section] : [])] };
}

const written = new WeakMap(); // input → the value that it was last given

function showInput(input, spec, value) {
  if (written.get(input) === asText(value)) return; // Leave alone what someone is still typing.
  written.set(input, asText(value));
  complain(input, "");
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === asText(value);
  else if (!same(readValue(spec, input.value), value)) input.value = asText(value);
  if (input.type === "range") input.setAttribute("aria-valuetext", shown(spec, value));
}

export function showControls({ root, config, state, flags }) {
  const each = (selector, show) => root.querySelectorAll(selector).forEach((element) => show(element, element.dataset));
  const write = (element, text) => element.textContent !== text && (element.textContent = text);
  each("[data-setting]", (input, { setting }) => showInput(input, config.specs[setting], state[setting]));
  each("[data-value]", (element, { value }) => write(element, shown(config.specs[value], state[value])));
  each("[data-section]", (details, { section }) => details.toggleAttribute("open", state.open.includes(section)));
  each("[data-pressed]", (button, { pressed }) => button.setAttribute("aria-pressed", holds(pressed, flags)));
  each("[data-current]", (link, { current }) => link.setAttribute("aria-current", holds(current, flags)));
  const left = {
    rounds: (config.specs.rounds.max - state.rounds) * config.perRound,
    own: config.perRound - (state.own.length % config.perRound),
  };
  each("[data-left]", (element, data) => write(element, String(left[data.left])));
  each("[data-disabled]", (button, { disabled }) => button.toggleAttribute("disabled", holds(disabled, flags)));
}
