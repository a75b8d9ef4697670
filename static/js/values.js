// Settings as text, checked against the table that Python hands over (app/values.py).

export function asText(value) {
  return Array.isArray(value) ? value.map(asText).join(",") : String(value ?? "");
}

export const same = (one, other) => asText(one) === asText(other);

export const onStep = (value, step) => Number((Math.round(value / step) * step).toFixed(9)) + 0;

function readNumber(spec, text) {
  const number = new RegExp(`^(${spec.pattern})$`).test(text) ? Number(text) + 0 : NaN;
  if (!(number >= spec.min && number <= spec.max)) return undefined;
  if (!spec.step) return number;
  return Math.abs(onStep(number, spec.step) - number) < 1e-9 ? onStep(number, spec.step) : undefined;
}

/** The value that `written` gives a setting, or undefined if the setting does not allow it. */
export function readValue(spec, written) {
  const text = written.trim().toLowerCase().replaceAll("−", "-");
  const items = text.split(",").map((item) => item.trim()).filter(Boolean);
  switch (spec.kind) {
    case "switch":
      return Object.hasOwn(spec.words, text) ? spec.words[text] : undefined;
    case "choice":
      return spec.choices.includes(text) ? text : undefined;
    case "names":
      return items.every((item) => spec.choices.includes(item)) ? [...new Set(items)] : undefined;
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

/** Does this edition hold the value? An exported file narrows some settings. */
export function isHeld(spec, value) {
  if (!spec.only) return true;
  const held = (item) => spec.only.some((each) => same(each, item));
  return spec.kind === "names" ? value.every(held) : held(value);
}

/** The value `steps` along from this one, or undefined past the end. */
export function neighbour(spec, value, steps) {
  const list = spec.only?.filter((each) => each !== null) ?? spec.choices;
  if (list) return list[list.indexOf(value) + steps];
  const next = onStep(value + steps * spec.step, spec.step);
  return next >= spec.min && next <= spec.max ? next : undefined;
}

export function shown(spec, value) {
  if (spec.kind === "switch") return value ? "on" : "off";
  if (spec.kind !== "number" || value === null) return asText(value);
  const decimals = String(spec.step).split(".")[1]?.length ?? 0;
  return `${value.toFixed(decimals).replace("-", "−")}${spec.unit ? ` ${spec.unit}` : ""}`;
}
