// The rules between settings, and the flags that markup and scenes wait for.
import { same } from "./values.js";

const ONLY_THE_VIEW = ["open", "rival", "own"]; // settings that change no figure of the tour

const isSet = (value) => (Array.isArray(value) ? value.length > 0 : value !== null && value !== undefined);

/** What a link leaves unsaid: the defaults, with what its tour step and its other values imply. */
export function implied(config, given) {
  const values = { ...config.defaults, ...config.steps[given.step ?? config.defaults.step]?.controls };
  if (isSet(given.own)) values.rounds = Math.floor(given.own.length / config.perRound);
  const opened = Object.entries(config.sectionOf).filter(([name]) => isSet(name in given ? given[name] : values[name]));
  values.open = [...new Set([...values.open, ...opened.map(([, section]) => section)])];
  return values;
}

/** Give each open section something to show. */
export function settled(config, values) {
  const state = { ...values };
  for (const [name, first] of Object.entries(config.onOpening)) {
    const section = config.sectionOf[name];
    if (state.open.includes(section) || state.view === section) state[name] ??= first;
  }
  if (state.episode >= state.episodes) state.episode = 0;
  return state;
}

export const startOver = () => ({ rounds: 0, own: [] });

/** The changes that come of moving one control. A new range is a new first log, so its spending starts over. */
export const moving = (name, value) => ({ [name]: value, ...(name === "log_range" && startOver()) });

export const choiceAt = (state) => state.choices[state.case] ?? "_";

export function flagsOf(config, state) {
  const flags = new Set([`choice=${choiceAt(state)}`]);
  for (const [name, value] of Object.entries(state)) {
    for (const item of [value].flat()) flags.add(`${name}=${item}`);
    if (value && isSet(value)) flags.add(name);
  }
  const step = config.steps[state.step];
  for (const card of step ? [step.card] : state.view === "lesson" ? ["log", "ensemble"] : [state.view]) {
    flags.add(`card=${card}`);
  }
  if (step && state.guess === "none") flags.add("predicting");
  if (!flags.has("predicting") && !flags.has("hide=answers")) flags.add("answers");
  if (flags.has("answers") && (state.world || !flags.has("open=own"))) flags.add("curve");
  // The tour's first step asks about this line, and later steps ask where it will be.
  if (!flags.has("predicting") || state.step === 1) flags.add("state-line");
  if (state.wind || !flags.has("hide=wind")) flags.add("wind-known");
  if (Object.entries(step?.controls ?? {}).some(([name, value]) => !ONLY_THE_VIEW.includes(name) && !same(value, state[name]))) {
    flags.add("off-step");
  }
  if (state.own.length >= config.specs.own.most) flags.add("own-spent");
  return flags;
}

/** A condition is flags that must all hold, each perhaps negated: "wind !predicting". */
export function holds(condition, flags) {
  return !condition || condition.split(" ").every((flag) => (flag[0] === "!" ? !flags.has(flag.slice(1)) : flags.has(flag)));
}
