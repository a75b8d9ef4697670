// The state as a link's query, and back. app/page/links.py is Python's reader.
import { withChanges } from "./rules.js";
import { asText, isOffered, pick, readValue, same } from "./values.js";

/**
 * Links pass through editors that escape ampersands, and people copy names from the command line.
 * @type {(key: string) => string}
 */
export const settingName = (key) =>
  key
    .trim()
    .toLowerCase()
    .replace(/^(amp;)+/, "")
    .replaceAll("-", "_");

/**
 * The state that a query gives, and a note for each value that it could not use. Other sites' keys are ignored.
 * @type {(config: Config, query: string) => { state: State, notes: Map<string, string> }}
 */
export function readLink(config, query) {
  /** @type {State} */
  const given = {};
  const notes = new Map();
  const hidden = [...config.defaults.hide];
  for (const [key, text] of new URLSearchParams(query)) {
    const name = settingName(key);
    if (!Object.hasOwn(config.specs, name)) continue;
    const spec = config.specs[name];
    const value = readValue(spec, text);
    if (name === "hide") hidden.push(...text.toLowerCase().split(/\W+/));
    const asked = `The link asks for ${name}=${text.length > 40 ? `${text.slice(0, 40)}…` : text}`;
    const here = config.host === "file" ? "this exported file does not hold" : "this page does not offer";
    if (value === undefined) notes.set(name, `${asked}, but ${name} allows ${spec.allows}.`);
    else if (!isOffered(spec, value)) notes.set(name, `${asked}, which ${here}.`);
    else given[name] = value;
  }
  // One slip in a quiz's link must not show the answers, so `hide` keeps every name that can be read.
  given.hide = config.specs.hide.choices.filter((name) => hidden.includes(name));
  for (const { setting, limit } of config.rules.filter(({ kind }) => kind === "Below")) {
    const bound = given[limit] ?? config.defaults[limit];
    if (!(given[setting] >= bound)) continue;
    notes.set(setting, `The link asks for ${setting}=${given[setting]}, but the last is ${bound - 1}.`);
    delete given[setting];
  }
  const state = withChanges(config, config.defaults, given, true);
  for (const [name, note] of notes) notes.set(name, `${note} Using ${name}=${asText(state[name]) || "none"} instead.`);
  return { state, notes };
}

/**
 * A query for this state. It names whatever differs from the lesson's defaults or from this page's.
 * @type {(config: Config, state: State, otherKeys?: string[][]) => string}
 */
export function queryFor(config, state, otherKeys = []) {
  const { specs, defaults, rules } = config;
  const entries = rules.filter(({ kind }) => kind === "Entry").map(({ setting }) => setting);
  const names = Object.keys(specs).filter((name) => !entries.includes(name));
  const said = names.filter((name) => !same(state[name], specs[name].default) || !same(state[name], defaults[name]));
  const implied = withChanges(config, defaults, pick(state, said), true);
  const ours = names.filter((name) => said.includes(name) || !same(state[name], implied[name]));
  const query = String(new URLSearchParams([...ours.map((name) => [name, asText(state[name])]), ...otherKeys]));
  return query && `?${query.replaceAll("%2C", ",")}`;
}
