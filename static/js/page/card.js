// Starts a card inside a Panel component (app/cards.py).
import { readValues } from "../state/values.js";
import { one } from "../view/dom.js";
import { panelPort } from "../view/internals.js";
import { Widget } from "../view/widget.js";

/** @param {{ model: any, el: HTMLElement }} component */
export function render({ model, el }) {
  const { markup, config: json, blocks, settings } = JSON.parse(model.start);
  const config = JSON.parse(json);
  el.innerHTML = markup;
  const widget = new Widget(one(el, ".nudgelab"), config, readValues(config, settings), (key) => blocks[key]);
  widget.startPlots(blocks.plots);
  widget.connection?.attach(panelPort(model));
}
