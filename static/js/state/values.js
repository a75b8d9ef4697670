// One setting as text, checked against the table that Python hands over (app/settings/text.py).

/** @type {(value: any) => string} */
export const asText = (value) => (Array.isArray(value) ? value.map(asText).join(",") : String(value ?? ""));

/** @type {(one: any, other: any) => boolean} */
export const same = (one, other) => asText(one) === asText(other);

/** @type {(value: number, step: number) => number} */
export const onStep = (value, step) => Number((Math.round(value / step) * step).toFixed(9)) + 0;

/** @type {(config: Config, role: string) => string[]} */
export const withRole = ({ specs }, role) => Object.keys(specs).filter((name) => specs[name].roles.includes(role));

/** @type {(values: State, names: string[]) => State} */
export const pick = (values, names) => Object.fromEntries(names.map((name) => [name, values[name]]));

/** @param {Spec} spec @param {string} text */
function readNumber(spec, text) {
  const number = new RegExp(`^(${spec.pattern})$`).test(text) ? Number(text) + 0 : Number.NaN;
  if (!(number >= spec.min && number <= spec.max)) return undefined;
  if (!spec.step) return number;
  return Math.abs(onStep(number, spec.step) - number) < 1e-9 ? onStep(number, spec.step) : undefined;
}

/**
 * The value that `written` gives a setting, or undefined if the setting does not allow it.
 * @type {(spec: Spec, written: string) => any}
 */
export function readValue(spec, written) {
  const text = spec.verbatim ? written : written.trim().toLowerCase().replaceAll("−", "-");
  const items = text.split(/\s*,\s*/).filter(Boolean);
  switch (spec.kind) {
    case "switch":
      if (spec.default === null && !text) return null;
      return Object.hasOwn(spec.words, text) ? spec.words[text] : undefined;
    case "choice":
      return spec.choices.includes(text) ? text : undefined;
    case "names": {
      const known = spec.choices.filter((choice) => items.includes(choice));
      return known.length === new Set(items).size ? known : undefined;
    }
    case "numbers": {
      const numbers = items.map((item) => readNumber(spec, item));
      return numbers.length <= spec.most && !numbers.includes(undefined) ? numbers : undefined;
    }
    case "number":
      return spec.default === null && ["", "none", "off"].includes(text) ? null : readNumber(spec, text);
    default:
      return new RegExp(spec.pattern).test(text) ? text : undefined;
  }
}

/** @type {(config: Config, texts: Record<string, string>) => State} */
export const readValues = ({ specs }, texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, readValue(specs[name], text)]));

/**
 * A page may narrow a setting, as an exported file does to the values that it holds.
 * @type {(spec: Spec, value: any) => boolean}
 */
export const isOffered = ({ kind, only }, value) =>
  !only ||
  (kind === "names" ? value : [value]).every((/** @type {any} */ item) => only.some((each) => same(each, item)));

/**
 * The value `steps` along from this one, or undefined past the end.
 * @type {(spec: Spec, value: any, steps: number) => any}
 */
export function neighbour(spec, value, steps) {
  const list = spec.only?.filter((each) => each !== null) ?? spec.choices;
  if (list) return list[list.indexOf(value) + steps];
  const next = onStep(value + steps * spec.step, spec.step);
  return next >= spec.min && next <= spec.max ? next : undefined;
}

/** @type {(spec: Spec, value: any) => string} */
export function shown(spec, value) {
  if (spec.kind === "switch") return value ? "on" : "off";
  if (spec.kind !== "number" || value === null) return asText(value).replaceAll(",", ", ") || "none";
  if (spec.roles.includes("identifier")) return asText(value);
  const decimals = String(spec.step).split(".")[1]?.length ?? 0;
  // The first call of toLocaleString would hold up the first screen.
  const digits = value.toFixed(decimals).replace(/\B(?=(\d{3})+$)/g, decimals ? "" : ",");
  return `${digits.replace("-", "−")}${spec.unit ? ` ${spec.unit}` : ""}`;
}
