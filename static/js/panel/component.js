// The browser's half of the Panel component (app/component.py): a card, or the whole page of the Panel app.
import { startPage } from "../page/page.js";
import { withChanges } from "../state/rules.js";
import { asText, readValues, same } from "../state/values.js";
import { blockIn, Failure } from "../transport/download.js";
import { one } from "../view/dom.js";
import { Widget } from "../view/widget.js";

const SYNC_DELAY = 60; // ms, so that a drag sends a few messages and not one for each step
const NO_SERVER = { error: "These settings need the server, which is out of reach." };

/** @type {(model: any, message: object) => void} */
const send = (model, message) => model.send_msg(JSON.stringify(message));

/** @type {(model: any, listener: (message: any) => void) => void} */
const listen = (model, listener) => model.on("msg:custom", (/** @type {string} */ text) => listener(JSON.parse(text)));

/** @type {(model: any) => BlockSource} */
function blocksFrom(model) {
  /** @type {Map<string, (result: Result) => void>} */
  const waiting = new Map();
  let isLost = false;
  listen(model, (message) => waiting.get(message.key)?.(message));
  model.document.on_event("connection_lost", () => {
    isLost = true;
    for (const hear of waiting.values()) hear(NO_SERVER);
  });
  return async (key, { signal, isAhead, onProgress }) => {
    if (isLost) throw new Failure(NO_SERVER.error);
    /** @type {Result} */
    const last = await new Promise((resolve) => {
      waiting.set(key, (result) => (result.progress === undefined ? resolve(result) : onProgress(result.progress)));
      signal.addEventListener("abort", () => {
        if (waiting.delete(key) && !isLost) send(model, { drop: key });
        resolve({});
      });
      send(model, { ask: key, ahead: isAhead });
    });
    if (!signal.aborted) waiting.delete(key);
    return blockIn(last);
  };
}

/** @type {(model: any, widget: Widget, texts: Record<string, string>) => void} `texts` are what Python starts with. */
function shareSettings(model, widget, texts) {
  const { config } = widget;
  let inPython = config.host === "card" ? widget.state : readValues(config, texts);
  let timer = 0;
  function tellPython() {
    timer = 0;
    const changed = Object.keys(widget.state).filter((name) => !same(widget.state[name], inPython[name]));
    inPython = widget.state;
    const settings = Object.fromEntries(changed.map((name) => [name, asText(widget.state[name])]));
    if (changed.length && !widget.flags.has("lost")) send(model, { settings });
  }
  widget.addEventListener("change", () => {
    if (!timer) timer = setTimeout(tellPython, SYNC_DELAY);
  });
  listen(model, ({ settings }) => {
    if (!settings) return;
    const values = readValues(config, settings);
    inPython = { ...inPython, ...values };
    // Python has applied the rules, but it does not know what a card's own view calls for.
    widget.replace(withChanges(config, { ...widget.state, ...values }, {}));
  });
  send(model, { hello: true });
  tellPython();
}

/** @param {() => void} beforeReload The address holds all of the page's state, so a reload loses nothing. */
async function reloadWhenServerIsBack(beforeReload) {
  let answer;
  while (!answer?.ok) {
    // The random wait keeps a whole class from coming back in the same instant.
    await new Promise((resolve) => setTimeout(resolve, 1000 + 2500 * Math.random()));
    answer = await fetch(location.href, { cache: "no-store" }).catch(() => undefined);
  }
  beforeReload();
  location.reload();
}

/** @type {(element: HTMLElement, card: any, fetchBlock: BlockSource) => Widget} */
function startCard(element, { markup, config, blocks, settings }, fetchBlock) {
  element.innerHTML = markup;
  /** @type {BlockSource} */
  const source = async (key, request) => blocks[key] ?? fetchBlock(key, request);
  return new Widget(one(element, ".nudgelab"), config, readValues(config, settings), source);
}

/** @param {{ model: any, el: HTMLElement }} component */
export function render({ model, el }) {
  const { card, settings } = JSON.parse(model.start);
  const page = card ? undefined : startPage(blocksFrom(model));
  const widget = page?.widget ?? startCard(el, card, blocksFrom(model));
  shareSettings(model, widget, settings);
  model.document.on_event("connection_lost", () => {
    widget.setFlag("lost", true);
    if (page) reloadWhenServerIsBack(() => page.addressBar.write());
  });
}
