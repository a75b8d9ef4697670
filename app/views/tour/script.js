// A lesson's slides: their title and row of steps, taking an answer, and a presenter's clicker.
import { isOffered } from "../../../static/js/state/values.js";
import { press } from "../../../static/js/view/actions.js";
import { all, isShowing, one, targetOf, write } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";
import { copyStep } from "./copy-step.js";
import { showRecap } from "./recap.js";
import { isRight, isStale, outlineOf, responseAt, stepOf, usesGuesses, withResponse, withReveal } from "./responses.js";

// Not the theme's menu, which keeps the focus after a pick.
const KEEPS_ITS_KEYS = "textarea, [data-share], dialog";
const TEXT_SCALES = [1, 0.96, 0.92, 0.88, 0.84, 0.8, 0.76, 0.72];

extensions.flags.push((config, state) => {
  if (!state.step || !outlineOf(config, state)) return [];
  const [step, response] = [stepOf(config, state), responseAt(config, state)];
  const stale = step && isStale(step, response);
  const settled = response && response.check !== "typed" && !stale && !state.quiz; // She can no longer change it.
  const isOn = {
    "of-the-tour": usesGuesses(config, state),
    worked: usesGuesses(config, state) ? state.guesses : state.responses,
    recap: !step,
    "first-or-recap": !step || state.step === 1,
    reveals: step?.reveals && !state.quiz,
    marked: ["choice", "number"].includes(step?.kind ?? ""),
    typed: response?.check === "typed",
    stale: stale && ["choice", "opinion"].includes(step.kind),
    settled: settled && step?.reveals,
    revealed: settled,
    [`response=${response?.value}`]: response?.check === step?.check,
  };
  return Object.keys(isOn).filter((flag) => isOn[flag]);
});

/** @type {(widget: Widget, steps: import("./responses.js").Step[]) => void} A long lesson shows a stretch of them. */
function showSteps({ config, root, state }, steps) {
  const links = all(root, ".tour-steps li a");
  const present = Math.min(state.step, steps.length + 1);
  const first = Math.max(1, Math.min(present - Math.floor(links.length / 2), steps.length + 2 - links.length));
  for (const [place, link] of links.entries()) {
    const [number, step] = [first + place, steps[first + place - 1]];
    link.parentElement?.toggleAttribute("hidden", number > steps.length + 1);
    write(link, step ? String(number) : "✓");
    link.dataset.to = `step=${number}`;
    link.title = step?.title ?? "Recap";
    link.ariaLabel = step ? `Step ${number}: ${step.title}` : "Recap";
    link.ariaCurrent = String(number === present);
    link.classList.toggle("answered", Boolean(responseAt(config, state, number)));
  }
}

extensions.beforeParts.push((widget) => {
  const { config, root, state, flags } = widget;
  const [outline, step] = [outlineOf(config, state), stepOf(config, state)];
  if (!flags.has("touring") || !outline || !one(root, "[data-card=tour]")) return [];
  write(one(root, "[data-step-count]"), step ? `Step ${state.step} of ${outline.steps.length}` : "Recap");
  write(one(root, "[data-step-title]"), (step ?? outline).title);
  showSteps(widget, outline.steps);
  for (const menu of /** @type {HTMLSelectElement[]} */ (all(root, "[data-lessons]"))) menu.value = outline.name;
  one(root, "[data-action=explore]").hidden = true;
  return step ? [] : showRecap(widget, outline.steps);
});

/**
 * Gives the slide the largest text at which the window does not scroll. If it must scroll anyway, the text stays large.
 * @param {HTMLElement} slide
 */
function fitText(slide) {
  if (!isShowing(slide)) return;
  const page = document.documentElement;
  for (const scale of TEXT_SCALES) {
    slide.style.setProperty("--text-scale", String(scale));
    if (page.scrollHeight <= page.clientHeight) return;
  }
  slide.style.removeProperty("--text-scale");
}

/** @type {(widget: Widget) => State} */
const explored = (widget) => {
  const changes = widget.partOf(one(widget.root, "[data-part=tour]")).frame.data.explored ?? {};
  const isAllOffered = Object.entries(changes).every(([name, value]) => isOffered(widget.config.specs[name], value));
  return isAllOffered ? changes : {};
};

extensions.afterShow.push(({ name, widget, element }, { text, data }) => {
  if (name !== "tour") return;
  const { config, root, state, flags } = widget;
  const [step, response] = [stepOf(config, state), responseAt(config, state)];
  const value = (step && !isStale(step, response) && response?.value) || "";
  let outcome = text.if_none;
  if (value && data.key) outcome = isRight(config, data.key, value) ? text.if_right : text.if_wrong;
  write(one(element, "[data-outcome]"), outcome ?? "");
  for (const field of /** @type {HTMLInputElement[]} */ (all(element, "[data-response]"))) {
    if (field.value !== value) field.value = value;
    field.readOnly = flags.has("settled") && flags.has("marked");
  }
  for (const link of all(element, ".prose a")) link.setAttribute("target", "_blank");
  const [link, { open = [], view }] = [one(root, "[data-action=explore]"), explored(widget)];
  link.hidden = !view;
  link.dataset.scroll = `[data-section="${open[0]}"], [data-card=${"log_range" in explored(widget) ? "ensemble" : "log"}]:not(:has([data-section="${open[0]}"]))`;
  fitText(element);
});

extensions.setUp.tour = ({ widget, element }) => {
  element.addEventListener("input", (event) => {
    const value = /** @type {HTMLInputElement | null} */ (targetOf(event, "[data-response]"))?.value;
    if (value === undefined) return;
    const check = widget.flags.has("revealed") ? "final" : "typed";
    widget.act(withResponse(widget.config, widget.state, value || check === "final" ? { check, value } : undefined));
  });
  element.addEventListener("keydown", (event) => {
    const field = /** @type {HTMLInputElement | null} */ (targetOf(event, "input[data-response]"));
    if (event.key === "Enter" && !event.repeat && field?.value.trim()) goOn(widget); // Empty, it would forfeit the answer.
  });
  const menu = one(widget.root, "[data-lessons]");
  menu?.addEventListener("change", () => widget.act({ lesson: menu.value === "tour" ? "" : menu.value, step: 1 }));
  addEventListener("resize", () => fitText(element));
};

extensions.changes.respond = ({ config, state }, { letter }) =>
  withResponse(config, state, { check: stepOf(config, state)?.check ?? "", value: letter });

// The button lies outside the part, but must no more answer an unseen question than the options may.
extensions.effects.reveal = (widget) => {
  const { element, isCurrent } = widget.partOf(one(widget.root, "[data-part=tour]"));
  const number = one(element, "input[data-response]");
  if (isCurrent && (!isShowing(number) || number.reportValidity())) widget.act(withReveal(widget.config, widget.state));
};

extensions.changes.clearResponses = ({ config, state }) => ({
  [usesGuesses(config, state) ? "guesses" : "responses"]: "",
  step: 1,
});

// After a detour, the link to the tour leads back to the last step answered.
extensions.changes.resumeTour = ({ config, state }) => {
  const last = outlineOf(config, state)?.steps.findLastIndex((_, place) => responseAt(config, state, place + 1)) ?? 0;
  return { view: "lesson", step: state.step || last + 1 || 1 };
};

extensions.changes.explore = explored;
extensions.effects.copyStep = copyStep;

/** @param {Widget} widget It reveals, and then moves on. */
function goOn(widget) {
  const button = all(widget.root, ".tour-onward :is([data-action=reveal], [data-action=move])").find(isShowing);
  if (button) press(widget, button);
}

// A presenter's clicker sends PageDown and PageUp.
addEventListener("keydown", (event) => {
  const widget = window.nudgelab;
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isClicker = ["PageDown", "PageUp"].includes(event.key) && !isModified && !targetOf(event, KEEPS_ITS_KEYS);
  if (!isClicker || !widget?.flags.has("touring")) return;
  event.preventDefault();
  if (event.repeat) return;
  if (event.key === "PageDown") goOn(widget);
  else widget.act({ step: Math.max(1, widget.state.step - 1) });
});
