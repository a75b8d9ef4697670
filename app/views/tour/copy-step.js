// Copy as a step, in the Share panel: what is on the screen, as lines for a lesson file.
import { copy } from "../../../static/js/page/share.js";
import { queryFor, readLink } from "../../../static/js/state/link.js";
import { pick, withRole } from "../../../static/js/state/values.js";
import { all, isShowing } from "../../../static/js/view/dom.js";
import { stepOf } from "./responses.js";

const NOT_OF_THE_PICTURE = [
  "theme",
  "hide",
  "omit",
  "lesson",
  "step",
  "start",
  "quiz",
  "guess",
  "guesses",
  "responses",
];

/** @type {(key: string, value: string) => string} JSON's strings are TOML's too. */
const line = (key, value) => `${key} = ${JSON.stringify(value)}`;

/** @type {(widget: Widget, link: string, title: string) => string[]} */
function linesFor({ config, root, state, flags }, link, title) {
  const shared = readLink(config, new URL(link).search).state;
  const step = flags.has("touring") && shared.step ? stepOf(config, state) : undefined;
  if (step?.origin) return [line("use", step.origin)];
  if (shared.step && !shared.plot)
    return ["# This is a step of your own. Copy its lines in your file, and give the copy another name."];
  const kept = Object.values(config.parts.tour.overrides);
  const work = withRole(config, "work").filter((name) => config.specs[name].kind === "text");
  const picture = { ...shared, ...pick(config.defaults, [...NOT_OF_THE_PICTURE, ...kept, ...work]) };
  const query = new URLSearchParams(queryFor(config, picture));
  for (const name of NOT_OF_THE_PICTURE) query.delete(name);
  const figures = all(root, "[data-readout]")
    .filter((each) => isShowing(each) && each.textContent)
    .map((each) => `{${each.dataset.readout}} is ${each.textContent}`);
  return [
    line("name", `step-${Math.random().toString(36).slice(2, 6)}`),
    line("title", title),
    line("show", `?${String(query).replaceAll("%2C", ",") || "view=lesson"}`),
    line("story", ""),
    line("question", ""),
    "# For a choice, take the # off these two lines:",
    '# options = ["…", "…"]',
    '# answer = "a"',
    "# For a number, take it off these two:",
    '# answer = "slope_state"',
    "# within = 0.05",
    line("why", ""),
    ...(figures.length ? [`# Figures on this screen: ${[...new Set(figures)].join(", ")}`] : []),
  ];
}

/** @type {(widget: Widget, button: HTMLElement) => void} */
export function copyStep(widget, button) {
  const { link, place, step, said } = /** @type {any} */ (button.closest("form")).elements;
  const lines = linesFor(widget, link.value, place.selectedOptions[0].text);
  step.value = `${(lines[0].startsWith("#") ? lines : ["[[step]]", ...lines]).join("\n")}\n`;
  step.parentElement.hidden = false;
  said.value = copy(step);
}
