// Applies the rules between settings, which Python hands over as data. app/settings/rules.py explains each kind.
import { asText, same } from "./values.js";

export const BLANK = "_";

/** @type {Record<string, (rule: Rule, before: State, now: State, opening: boolean) => State>} */
const FOLLOW = {
  Reset: ({ setting, values }, before, now, opening) => (same(now[setting], before[setting]) || opening ? {} : values),
  Count({ setting, per, into }, before, now) {
    const groups = Math.floor(now[setting].length / per);
    return groups === Math.floor(before[setting].length / per) ? {} : { [into]: groups };
  },
  Below: ({ setting, limit }, _, now) => (now[setting] >= now[limit] ? { [setting]: 0 } : {}),
  Entry({ setting, of, at, first, letters }, before, now) {
    const [text, place] = [now[of], now[at] - first];
    if (place >= 0 && now[setting] !== before[setting]) {
      const written = text.slice(0, place).padEnd(place, BLANK) + letters[now[setting]] + text.slice(place + 1);
      return { [of]: written.replace(/_+$/, "") };
    }
    return { [setting]: Object.keys(letters).find((value) => letters[value] === (text[place] ?? BLANK)) };
  },
  Keep({ setting, into, works }, before, now, opening) {
    if (opening) return {};
    const [hadWork, hasWork] = [before, now].map((state) => works.some((/** @type {string} */ name) => state[name]));
    if (!hadWork || !hasWork) return hadWork ? { [into]: null } : {};
    const kept = before[into] ?? before[setting];
    return { [into]: kept === now[setting] ? null : kept };
  },
  Opens({ setting, section, plots, first }, before, now, opening) {
    const shown = [...now.open, now.view].includes(section) || plots.includes(now.plot);
    if (shown) return now[setting] === null ? { [setting]: first } : {};
    const isNew = asText(now[setting]) && (opening || !asText(before[setting]));
    return isNew ? { open: [...now.open, section] } : {};
  },
};

/**
 * The state after `given`, with all that follows. No rule changes a value that was given, or one that `hide` fixes.
 * @type {(config: Config, before: State, given: State, opening?: boolean) => State}
 */
export function withChanges({ rules }, before, given, opening = false) {
  const now = { ...before, ...given };
  for (const rule of rules) {
    for (const [name, value] of Object.entries(FOLLOW[rule.kind](rule, before, now, opening))) {
      const kept = name in given || (now.hide.includes(name) && !opening);
      if (now[name] === null || !kept) now[name] = value;
    }
  }
  return now;
}

/**
 * The same for what a person does, which cannot move a fixed control.
 * @type {(config: Config, before: State, changes: State) => State}
 */
export function afterAction(config, before, changes) {
  const free = Object.entries(changes).filter(([name]) => !before.hide.includes(name));
  return withChanges(config, before, Object.fromEntries(free));
}
