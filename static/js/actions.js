// What buttons, links and clicks on plots do. Nearly all of them only change settings.
import { withSection } from "./controls.js";
import { saveLog, savePicture } from "./downloads.js";
import { choiceAt, startOver } from "./state.js";
import { neighbour, onStep, readValue } from "./values.js";

const NEAR_ENOUGH = 12; // pixels from a dot

function place({ config, state }, nudge) {
  if (state.own.length >= config.specs.own.most) return {};
  const own = [...state.own, nudge];
  return { own, aim: nudge, rounds: Math.max(state.rounds, Math.floor(own.length / config.perRound)) };
}

/** A step resets whatever any step sets, so that it looks the same by whichever way it is reached. */
function toStep({ config, state }, step) {
  const ofAnyStep = Object.values(config.steps).flatMap(({ controls }) => Object.keys(controls));
  const reset = Object.fromEntries(ofAnyStep.map((name) => [name, config.defaults[name]]));
  const closed = { episode: null, question: null, guess: "none", view: "lesson" };
  return { ...(step || state.step ? reset : {}), ...closed, ...config.steps[step]?.controls, step };
}

/** Each gives the settings that it changes. Links use them too, to know their address. */
export const CHANGES = {
  set: ({ config }, { name, to }) => ({ [name]: readValue(config.specs[name], to) }),
  move({ config, state }, { name, by }) {
    const value = neighbour(config.specs[name], state[name], Number(by));
    return value === undefined || (name === "episode" && value >= state.episodes) ? {} : { [name]: value };
  },
  view: (lab, { to }) => ({ ...(lab.state.step ? toStep(lab, 0) : {}), view: to }),
  step: (lab, { to, by }) => toStep(lab, to ? Number(to) : lab.state.step + Number(by)),
  restoreStep: ({ config, state }) => config.steps[state.step].controls,
  guess: ({ state }, { to }) => (state.guess === "none" ? { guess: to } : {}),
  startOver,
  place: (lab) => place(lab, lab.state.aim),
  undo: ({ state }) => ({ own: state.own.slice(0, -1) }),
  choose({ state }, { to }) {
    const { choices, case: index } = state;
    return choiceAt(state) === "_" ? { choices: choices.slice(0, index).padEnd(index, "_") + to + choices.slice(index + 1) } : {};
  },
  forgetChoices: () => ({ choices: "", case: 0 }),
};

const EFFECTS = {
  play: (lab, button) => lab.partOf(button).frame && lab.partOf(button).play(),
  picture: (lab, button) => savePicture(lab.plotAt(button.closest("figure").querySelector("[data-plot]"))),
  log: (lab, button) => saveLog(lab, button.parentElement.querySelector("input")?.checked),
  dismiss: (lab, button) => button.closest("[data-notice]").remove(),
};

const PICKS = {
  nudge(lab, plot, event) {
    const { min, max, step } = lab.config.specs.aim;
    const { x, y } = plot.pointAt(event);
    const inside = x >= plot.scene.x[0] && x <= plot.scene.x[1] && y >= plot.scene.y[0];
    if (inside && !lab.flags.has("hide=own")) lab.set(place(lab, onStep(Math.min(max, Math.max(min, x)), step)));
  },
  episode(lab, plot, event) {
    if (!lab.flags.has("hide=episode")) lab.set({ episode: plot.dotAt(event, lab.config.specs.episode.only).index });
  },
  replay(lab, plot, event) {
    const { index, off } = plot.dotAt(event);
    if (off > NEAR_ENOUGH || lab.flags.has("hide=episode") || event.pointerType === "touch") return;
    lab.set({ episode: index, ...withSection(lab.state, "replay", true) });
    lab.root.querySelector("[data-section=replay]").scrollIntoView({ block: "start" });
  },
};

/** A button that its own action disables or hides would strand the keyboard. Its group takes the focus, and not a
 * neighbour, which one more press of the same key would set off. */
function keepFocus(button) {
  if (!button.disabled && !button.closest("[hidden]")) return;
  const group = button.closest("[hidden]")?.parentElement ?? button.parentElement;
  group.tabIndex = -1;
  group.focus({ preventScroll: true });
  group.addEventListener("blur", () => group.removeAttribute("tabindex"), { once: true });
}

export function bindActions(lab) {
  lab.root.addEventListener("click", (event) => {
    const host = event.target.closest("[data-pick]");
    if (host && lab.plotAt(host)?.view) PICKS[host.dataset.pick](lab, lab.plotAt(host), event);
    const button = event.target.closest("[data-action]");
    if (!button || (button.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    const { action } = button.dataset;
    if (action in EFFECTS) return void EFFECTS[action](lab, button);
    if (button.href || "history" in button.dataset) lab.dispatchEvent(new Event("navigate"));
    lab.set(CHANGES[action](lab, button.dataset));
    // The next case or step starts at the top of its card, which may be off the screen by now.
    button.closest("[data-pager]")?.closest(".card").querySelector(".count").scrollIntoView({ block: "nearest" });
    if ("reveals" in button.dataset) button.closest(".card").querySelector(".verdict")?.scrollIntoView({ block: "nearest" });
    keepFocus(button);
  });
}
