// What buttons, links and clicks on plots do. Nearly all of them only change settings.
import { holds } from "../state/flags.js";
import { asText, neighbour, readValue, readValues } from "../state/values.js";
import { presentSpec, withItem } from "./controls.js";
import { all, isShowing, targetOf } from "./dom.js";
import { savePicture } from "./downloads.js";
import { extensions } from "./extensions.js";

/** @type {(widget: Widget, name: string, item: number) => State} */
export const appended = ({ config, state }, name, item) =>
  state[name].length < config.specs[name].most ? { [name]: [...state[name], item] } : {};

Object.assign(
  extensions.changes,
  /** @type {typeof extensions.changes} */ ({
    set: ({ config }, { to }) => readValues(config, Object.fromEntries(new URLSearchParams(to))),
    move(widget, { name, by }) {
      const value = neighbour(presentSpec(widget, name), widget.state[name], Number(by));
      return value === undefined ? {} : { [name]: value };
    },
    toggle({ config, state }, { name, item }) {
      const list = withItem(state[name], item, !state[name].includes(item));
      return { [name]: readValue(config.specs[name], asText(list)) };
    },
    append: (widget, { name, from }) => appended(widget, name, widget.state[from]),
    removeLast: ({ state }, { name }) => ({ [name]: state[name].slice(0, -1) }),
    clear: ({ config }, { names }) =>
      Object.fromEntries(names.split(" ").map((/** @type {string} */ name) => [name, config.specs[name].default])),
  }),
);
extensions.effects.picture = savePicture;
extensions.effects.dismiss = (_, button) => button.closest("[data-notice]")?.remove();

/**
 * A button that its own action disables or hides would strand the keyboard. Its group takes the focus, and not a
 * neighbour, which one more press of the same key would set off.
 * @param {HTMLElement} button
 */
function keepFocus(button) {
  if (!button.matches(":disabled") && isShowing(button)) return;
  let group = button.parentElement;
  while (group && !isShowing(group)) group = group.parentElement;
  group?.setAttribute("tabindex", "-1");
  group?.focus({ preventScroll: true });
  group?.addEventListener("blur", () => group.removeAttribute("tabindex"), { once: true });
}

/** @type {(widget: Widget, button: HTMLElement) => void} */
export function press(widget, button) {
  const { action = "", needs, scroll } = button.dataset;
  // A button in a part belongs to the frame on show, and means nothing while that is out of date.
  if (!holds(needs, widget.flags) || (button.closest("[data-part]") && !widget.partOf(button).isCurrent)) return;
  if (action in extensions.effects) extensions.effects[action](widget, button);
  else widget.act(extensions.changes[action](widget, button.dataset));
  if (scroll) all(widget.root, scroll).find(isShowing)?.scrollIntoView({ block: "nearest" });
  keepFocus(button);
}

const SECOND_TAP = { ms: 1000, pixels: 40 };

/**
 * A double click, or a key held down, counts once, whatever has moved under the pointer. Nor does a slower second tap
 * count, if it lands on a button that was not there at the first and that cannot be pressed twice (`data-needs`).
 * @param {HTMLElement} root
 */
function ignoreRepeats(root) {
  const once = ":is(button, a, summary, [data-action], [data-pick]):not([data-repeats])";
  /** @type {{ event: MouseEvent, control: Element } | undefined} */
  let last;
  /** @param {MouseEvent} event */
  function isRepeat(event) {
    if (!last || !event.detail) return false;
    if (event.detail > 1) return true;
    const moved = Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY);
    const isClose = event.timeStamp - last.event.timeStamp < SECOND_TAP.ms && moved < SECOND_TAP.pixels;
    return isClose && Boolean(targetOf(event, "[data-needs]")) && targetOf(event, once) !== last.control;
  }
  const onClick = (/** @type {MouseEvent} */ event) => {
    if (isRepeat(event)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const control = targetOf(event, once);
    last = control ? { event, control } : undefined;
  };
  root.addEventListener("click", onClick, true);
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && targetOf(event, once)) event.preventDefault();
  });
}

/** @param {Widget} widget */
export function bindActions(widget) {
  ignoreRepeats(widget.root);
  widget.root.addEventListener("click", (event) => {
    const host = targetOf(event, "[data-pick]");
    const plot = host && widget.plotAt(host);
    if (host && plot?.view)
      extensions.picks[host.dataset.pick ?? ""](widget, plot, /** @type {PointerEvent} */ (event));
    if (targetOf(event, "[data-retry]")) widget.retry();
    const button = targetOf(event, "[data-action]");
    if (!button || (button.matches("a") && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    press(widget, button);
  });
}
