// A student's work: the settings that hold what she made, as a list, as letters or as typed text.
import { BLANK } from "./rules.js";

/** @type {(config: Config, name: string, value: any) => Map<unknown, unknown>} Each by its place or its name. */
function entriesOf(config, name, value) {
  const { entries } = config.work[name];
  if (entries === "one") return new Map(value ? [[0, value]] : []);
  if (entries === "by place") return new Map([...[...value].entries()].filter(([, entry]) => entry !== BLANK));
  return new Map(value ? value.split(",").map((/** @type {string} */ entry) => [entry.split(".")[0], entry]) : []);
}

/** @type {(config: Config, name: string, value: any) => number} */
export const countOf = (config, name, value) => entriesOf(config, name, value).size;

/** @type {(config: Config, name: string, value: any, other: any) => boolean} Has it an entry where `other` has none? */
export function goesBeyond(config, name, value, other) {
  const others = entriesOf(config, name, other);
  return [...entriesOf(config, name, value).keys()].some((place) => !others.has(place));
}

/** @type {(config: Config, name: string, before: any, after: any) => number} Entries removed or written over. */
export function lostEntries(config, name, before, after) {
  const kept = entriesOf(config, name, after);
  return [...entriesOf(config, name, before)].filter(([place, entry]) => entry !== kept.get(place)).length;
}

/**
 * Such as "3 choices and 1 slope".
 * @type {(config: Config, counts: [name: string, count: number][]) => string}
 */
export function inWords(config, counts) {
  const byNoun = new Map();
  for (const [name, count] of counts) {
    const { noun } = config.work[name];
    byNoun.set(noun, (byNoun.get(noun) ?? 0) + count);
  }
  const amounts = [...byNoun].map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`);
  return new Intl.ListFormat("en-GB").format(amounts);
}
