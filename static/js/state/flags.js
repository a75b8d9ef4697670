// The flags that markup, frames and scenes wait for. app/settings/conditions.py decides what they mean.
import { asText } from "./values.js";

/** @type {(condition: string | undefined, flags: Flags) => boolean} */
export const holds = (condition, flags) =>
  !condition || condition.split(" ").every((term) => (term[0] === "!" ? !flags.has(term.slice(1)) : flags.has(term)));

/** @type {(config: Config, state: State) => Flags} */
export function flagsOf({ derived }, state) {
  const flags = new Set();
  for (const [name, value] of Object.entries(state)) {
    for (const item of [value].flat()) flags.add(`${name}=${asText(item)}`);
    if (Array.isArray(value)) flags.add(`${name}.length=${value.length}`);
    if (value && asText(value)) flags.add(name);
  }
  for (const [flag, conditions] of derived) if (conditions.some((each) => holds(each, flags))) flags.add(flag);
  return flags;
}

/**
 * A frame as it shows under these flags.
 * @type {(frame: PackedFrame, flags: Flags) => Frame}
 */
export function visibleFrame({ text, html, plots, data, flags: own = [], when = {} }, flags) {
  const frame = { text: { ...text }, html: { ...html }, plots: { ...plots }, data: { ...data }, flags: [...own] };
  for (const condition of Object.keys(when).filter((each) => holds(each, flags))) {
    const more = visibleFrame(when[condition], flags);
    for (const field of /** @type {const} */ (["text", "html", "plots", "data"]))
      Object.assign(frame[field], more[field]);
    frame.flags.push(...more.flags);
  }
  return frame;
}
