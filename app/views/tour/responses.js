// A student's answers to a lesson, in her settings. app/lessons/responses.py describes the form, and reads it for marks.
import { BLANK } from "../../../static/js/state/rules.js";

/**
 * @typedef {{ name: string, title: string, kind: string, check: string, origin: string, reveals: boolean }} Step
 * @typedef {{ name: string, title: string, version: string, steps: Step[] }} Outline
 * @typedef {{ check: string, value: string }} Response
 */

/** @type {Record<string, string>} */
const ESCAPES = { ",": "~c", ".": "~p", "~": "~t" };
/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[,.~]/g, (mark) => ESCAPES[mark]);
/** @type {(text: string) => string} */
const unescaped = (text) =>
  text.replace(/~[cpt]/g, (code) => Object.keys(ESCAPES).find((mark) => ESCAPES[mark] === code) ?? "");

/** @type {(config: Config, state: State) => Outline | undefined} A page may have no lessons. */
export const outlineOf = (config, state) => /** @type {any} */ (config.specs.lesson).outlines?.[state.lesson];

/** @type {(config: Config, state: State) => boolean} The tour's links hold a letter for each step. */
export const usesGuesses = (config, state) => outlineOf(config, state)?.name === "tour" && !state.quiz;

/** @type {(config: Config, state: State, number?: number) => Step | undefined} */
export const stepOf = (config, state, number = state.step) => outlineOf(config, state)?.steps[number - 1];

/** @type {(config: Config, state: State, number?: number) => Response | undefined} */
export function responseAt(config, state, number = state.step) {
  const step = stepOf(config, state, number);
  if (!step) return undefined;
  if (usesGuesses(config, state)) {
    const letter = state.guesses[number - 1] ?? BLANK;
    if (letter === BLANK) return undefined;
    return letter === "s" ? { check: "final", value: "" } : { check: step.check, value: letter };
  }
  const start = `${entryName(step, number)}.`;
  const entry = state.responses.split(",").findLast((/** @type {string} */ each) => each.startsWith(start));
  if (!entry) return undefined;
  const [, check, ...value] = entry.split(".");
  return { check, value: unescaped(value.join(".")) };
}

/** @type {(step: Step, number: number) => string} A plain slide may have no name, and then has no answer to lose. */
const entryName = (step, number) => escaped(step.name) || `~${number}`;

/** @type {(step: Step, response: Response | undefined) => boolean} Was it given when the step asked in another way? */
export function isStale(step, response) {
  if (!response?.value) return false;
  const isTyped = ["typed", "final"].includes(response.check);
  return ["choice", "opinion"].includes(step.kind) ? response.check !== step.check : !isTyped;
}

/** @type {(config: Config, state: State, response?: Response) => State} The change that gives, or takes back, an answer. */
export function withResponse(config, state, response) {
  const step = stepOf(config, state);
  if (!step) return {};
  if (usesGuesses(config, state)) return { guess: response ? response.value || "skip" : "none" };
  const name = entryName(step, state.step);
  const entries = state.responses
    .split(",")
    .filter((/** @type {string} */ each) => each && !each.startsWith(`${name}.`));
  if (response) entries.push([name, response.check, escaped(response.value)].filter(Boolean).join("."));
  return { responses: entries.join(",") };
}

/** @type {(config: Config, state: State) => State} The change that shows the answer, and keeps whatever she has typed. */
export function withReveal(config, state) {
  const response = responseAt(config, state);
  return withResponse(config, state, { check: "final", value: response?.check === "typed" ? response.value : "" });
}

/**
 * As `Key.accepts` in app/lessons/quiz.py.
 * @type {(config: Config, key: { letters: string, figure: number | null, within: number }, value: string) => boolean}
 */
export function isRight(config, { letters, figure, within }, value) {
  if (figure === null) return [...letters].includes(value);
  const typed = value.match(new RegExp(`^(?:${/** @type {any} */ (config.specs.responses).number})$`))?.[1];
  const number = Number(typed?.replace(/\s/g, "").replace(",", ".").replace(/[−–]/, "-"));
  return Math.abs(number - figure) <= within + 1e-12;
}
