// A student's work: the settings that hold what they made, as a list or as letters.
import { BLANK } from "./rules.js";
import { withRole } from "./values.js";

/**
 * For each such setting, how many of its entries a change removed or wrote over. Those with no loss are left out.
 * @type {(config: Config, before: State, after: State) => [name: string, count: number][]}
 */
export function losses(config, before, after) {
  return withRole(config, "work").flatMap((name) => {
    const lost = Array.from(before[name] ?? []).filter(
      (entry, place) => entry !== BLANK && entry !== after[name][place],
    );
    return lost.length ? [[name, lost.length]] : [];
  });
}
