// “Be the operator” on a phone: the lesson's own widget, with that one part, whose blocks the class's server sends.
import { asText } from "../../../static/js/state/values.js";
import { locate } from "../../../static/js/transport/keys.js";
import { one } from "../../../static/js/view/dom.js";
import { Widget } from "../../../static/js/view/widget.js";

export class PhoneGame {
  /** @type {Widget | undefined} */
  #widget;
  #ballot = "";
  /** How many of her rolls the server has. */
  #saved = 0;

  /** @param {HTMLElement} element @param {(rolls: string) => void} send */
  constructor(element, send) {
    this.element = element;
    this.send = send;
  }

  #start() {
    const config = { ...JSON.parse(one(document, "#config").textContent), host: "file" };
    const theme = one(document, ".nudgelab").dataset.theme;
    const widget = new Widget(this.element, config, { ...config.defaults, theme }, () => undefined);
    widget.addEventListener("change", (event) => {
      if (widget.state.rolls !== /** @type {CustomEvent<State>} */ (event).detail.rolls) this.#sendNew(widget);
    });
    return widget;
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
    if (!widget.store.get(key)) widget.store.receive({ key, block });
    widget.state = { ...widget.state, ...world }; // `act` would leave out a setting whose control is hidden.
    if (!isAhead) widget.act({ rolls });
    else if (isFirst) this.#sendNew(widget);
  }
}
