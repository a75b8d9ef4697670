// “Be the operator” on a phone: the lesson's own widget, with that one part, whose blocks the class's server sends.
import { asText } from "../../../static/js/state/values.js";
import { locate } from "../../../static/js/transport/keys.js";
import { one } from "../../../static/js/view/dom.js";
import { Widget } from "../../../static/js/view/widget.js";

function pendingBlock() {
  /** @type {(block: string) => void} */
  let resolve = () => {};
  /** @type {Promise<string>} */
  const promise = new Promise((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

export class PhoneGame {
  /** @type {Widget | undefined} */
  #widget;
  #ballot = "";
  /** How many of her rolls the server has. */
  #saved = 0;
  /** @type {Map<string, ReturnType<typeof pendingBlock>>} Each block, whether the widget or the server is first with its key. */
  #blocks = new Map();

  /** @param {HTMLElement} element @param {(rolls: string) => void} send */
  constructor(element, send) {
    this.element = element;
    this.send = send;
  }

  #start() {
    const config = JSON.parse(one(document, "#config").textContent);
    const theme = one(document, ".nudgelab").dataset.theme;
    const widget = new Widget(this.element, config, { ...config.defaults, theme }, (key) => this.#slot(key).promise);
    widget.addEventListener("change", (event) => {
      if (widget.state.rolls !== /** @type {CustomEvent<State>} */ (event).detail.rolls) this.#sendNew(widget);
    });
    return widget;
  }

  /** @param {string} key */
  #slot(key) {
    const slot = this.#blocks.get(key) ?? pendingBlock();
    this.#blocks.set(key, slot);
    return slot;
  }

  /** @param {Widget} widget */
  #sendNew({ state: { rolls } }) {
    if (rolls.length > this.#saved) this.send(asText(rolls));
  }

  /** @param {{ ballot: string, rolls?: number[], world?: State, block?: string }} view @param {boolean} isFirst */
  show({ ballot, rolls, world, block }, isFirst) {
    this.element.hidden = !rolls;
    if (!rolls) return;
    if (!window.DecompressionStream) {
      this.element.textContent = "This browser is too old for the game. You can still vote, so play with a neighbour.";
      return;
    }
    this.#widget ??= this.#start();
    const widget = this.#widget;
    const isAhead = ballot === this.#ballot && widget.state.rolls.length > rolls.length;
    [this.#ballot, this.#saved] = [ballot, rolls.length];
    const { key } = locate(widget.config, "play", { ...widget.state, ...world, rolls });
    if (block) this.#slot(key).resolve(block);
    widget.state = { ...widget.state, ...world }; // `act` would leave out a setting whose control is hidden.
    if (!isAhead) widget.act({ rolls });
    else if (isFirst) this.#sendNew(widget);
  }
}
