// Which block, and which frame in it, a part shows for a state.
import { afterAction } from "../state/rules.js";
import { asText, neighbour } from "../state/values.js";

/** The key of the block of empty plots, which a source gives once BokehJS is there to build them. */
export const PLOTS = "plots";
const FURTHEST = 15; // steps of a control

/** @type {(config: Config, part: string, state: State) => State} The settings as that part sees them. */
export function settingsOfPart(config, part, state) {
  const { pinned, overrides } = config.parts[part];
  const values = { ...state };
  for (const [name, other] of Object.entries(overrides)) values[name] = state[other] ?? state[name];
  return { ...values, ...pinned };
}

/** @type {(config: Config, part: string, state: State) => { key: string, frame: string }} */
export function locate(config, part, state) {
  const { keys, axis } = config.parts[part];
  const values = settingsOfPart(config, part, state);
  const query = keys.map((key) => `${key}=${asText(values[key])}`).join("&");
  return { key: `${part}?${query}`, frame: axis ? asText(values[axis]) : "" };
}

/**
 * The keys of the blocks a step of a control away, and of all along the control `activeSlider`, nearest first.
 * @type {(config: Config, part: string, state: State, activeSlider?: string) => string[]}
 */
export function keysAround(config, part, state, activeSlider) {
  const distances = Array.from({ length: FURTHEST }, (_, less) => [less + 1, -less - 1]).flat();
  return distances.flatMap((steps) =>
    config.parts[part].ahead.flatMap((setting) => {
      if (Math.abs(steps) > 1 && setting !== activeSlider) return [];
      const value = neighbour(config.specs[setting], state[setting], steps);
      return value === undefined ? [] : [locate(config, part, afterAction(config, state, { [setting]: value })).key];
    }),
  );
}
