// What to fetch before it is needed: first what the control under the pointer or the focus would bring.
import { flagsOf } from "../state/flags.js";
import { afterAction } from "../state/rules.js";
import { neighbour } from "../state/values.js";
import { keysAround, locate } from "../transport/keys.js";
import { withItem } from "./controls.js";
import { targetOf } from "./dom.js";
import { extensions } from "./extensions.js";

const FORESEEABLE = [
  "[data-section] > summary",
  "[data-setting]:is([type=range], [type=number])",
  "a[data-action], [data-action=set], [data-action=move], [data-action=append]",
].join();

/** @type {(widget: Widget, control: HTMLElement) => State[]} What one use of a control may change. */
function changesBy(widget, { dataset, parentElement }) {
  const { config, state } = widget;
  const { action, setting } = dataset;
  if (action) return [extensions.changes[action](widget, dataset)];
  if (!setting) return [{ open: withItem(state.open, parentElement?.dataset.section ?? "", true) }];
  const values = [1, -1].map((steps) => neighbour(config.specs[setting], state[setting], steps));
  return values.filter((value) => value !== undefined).map((value) => ({ [setting]: value }));
}

/** @type {(widget: Widget, changes: State, showing: string[]) => string[]} */
function keysAfter({ config, state, flags }, changes, showing) {
  const after = afterAction(config, state, changes);
  const gained = [...flagsOf(config, after)].filter((flag) => !flags.has(flag));
  const opened = gained.flatMap((flag) => config.partOpenedBy[flag] ?? []);
  const isAnotherCard = gained.some((flag) => flag.startsWith("card="));
  return [...opened, ...(isAnotherCard ? [] : showing)].map((part) => locate(config, part, after).key);
}

/**
 * @param {Widget} widget @param {() => void} onChange is called when another control has the pointer or the focus
 * @returns {(showing: string[]) => string[]} gives the keys to fetch for the parts on show, the likeliest first
 */
export function lookAhead(widget, onChange) {
  /** @type {HTMLElement | undefined} */
  let control;
  /** @type {string | undefined} */
  let activeSlider;
  for (const type of ["pointerover", "focusin"]) {
    widget.root.addEventListener(type, (event) => {
      const target = targetOf(event, FORESEEABLE);
      if (!target || target === control) return;
      control = target;
      if (control.matches("[type=range]")) activeSlider = control.dataset.setting;
      onChange();
    });
  }
  return (showing) => {
    const likely = control?.isConnected && !control.closest("[hidden]") ? changesBy(widget, control) : [];
    return [
      ...likely.flatMap((changes) => keysAfter(widget, changes, showing)),
      ...showing.flatMap((part) => keysAround(widget.config, part, widget.state, activeSlider)),
    ];
  };
}
