// One Bokeh plot, built when it is first seen. After that only its ranges and its layers' data change.
import { holds } from "../state/flags.js";
import { documentFrom, mount, scalesOf } from "./internals.js";
import { columnsOf } from "./layers.js";

export class Plot {
  #tokens = new Map();
  #drawn = new Map();
  /** @type {[Scene, Moment] | undefined} */
  #last;
  /** @type {Promise<void> | undefined} */
  mounted;
  /** @type {any} */
  view;

  /** @param {HTMLElement} host @param {any} layout as app/render/plots.py serialised it */
  constructor(host, layout) {
    this.host = host;
    this.styled = layout.tokens;
    this.document = documentFrom(layout.document);
    this.model = this.document.roots()[0];
    /** @type {any[]} */
    this.sources = this.model.renderers.map((/** @type {any} */ renderer) => renderer.data_source);
    this.restyle();
  }

  /** @type {(name: string) => any} */
  token = (name) => {
    if (!this.#tokens.has(name)) {
      const text = getComputedStyle(this.host).getPropertyValue(name).trim();
      this.#tokens.set(name, text && !Number.isNaN(Number(text)) ? Number(text) : text);
    }
    return this.#tokens.get(name);
  };

  /** Take colours and sizes from the CSS tokens again, if any has changed with the theme or the width. */
  restyle() {
    if (!this.host.offsetWidth) return;
    const before = this.#tokens;
    this.#tokens = new Map();
    if (before.size && [...before].every(([name, value]) => this.token(name) === value)) return;
    for (const model of this.document.all_models) {
      const tokens = Object.entries(this.styled[model.tags[0]] ?? {});
      if (tokens.length) model.setv(Object.fromEntries(tokens.map(([key, name]) => [key, this.token(name)])));
    }
    this.#drawn.clear();
    if (this.#last) this.show(...this.#last);
  }

  async #mount() {
    const canvas = document.createElement("div");
    canvas.inert = true; // The host describes the plot, so its insides are no tab stops and take no touches.
    this.host.append(canvas);
    this.view = await mount(this.document, canvas);
    new ResizeObserver(() => this.restyle()).observe(this.host);
  }

  /** @param {Scene} scene @param {Moment} moment */
  show(scene, moment) {
    const newTheme = this.#last && this.#last[1].state.theme !== moment.state.theme;
    this.#last = [scene, moment];
    if (newTheme) this.restyle();
    this.model.x_range.setv({ start: scene.x[0], end: scene.x[1] });
    this.model.y_range.setv({ start: scene.y[0], end: scene.y[1] });
    for (const source of this.sources) {
      const visible = (scene.layers[source.name] ?? []).filter((piece) => holds(piece.when, moment.flags));
      const inputs = visible.flatMap((piece) => [piece, piece.at && moment.time, moment.state[piece.follows]]);
      const drawn = this.#drawn.get(source);
      if (drawn?.length === inputs.length && inputs.every((input, i) => input === drawn[i])) continue;
      this.#drawn.set(source, inputs);
      source.setv({ data: columnsOf(source.name, visible, moment, scene.y, this.token) }, { check_eq: false });
    }
    this.mounted ??= this.#mount();
  }

  get scene() {
    return /** @type {Scene} */ (this.#last?.[0]);
  }

  /** @param {number} x @param {number} y Where a point is, in pixels from the plot's top left corner. */
  pixelAt(x, y) {
    const { x_scale, y_scale } = scalesOf(this.view);
    return { x: x_scale.compute(x), y: y_scale.compute(y) };
  }

  /** @param {MouseEvent} event The point under a pointer, in the plot's units. */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.host.getBoundingClientRect();
    const { x_scale, y_scale } = scalesOf(this.view);
    return { x: x_scale.invert(clientX - left), y: y_scale.invert(clientY - top) };
  }

  /**
   * The dot nearest to a pointer, among those with these indexes or among all, and how many pixels off it is.
   * @param {MouseEvent} event @param {(number | null)[]} [indexes]
   */
  dotAt({ clientX, clientY }, indexes) {
    const [{ x, y }] = this.scene.layers.dots;
    const { left, top } = this.host.getBoundingClientRect();
    return [...(indexes ?? x.keys())]
      .filter((index) => index !== null && index < x.length)
      .map((index) => ({ index, ...this.pixelAt(x[index], y[index]) }))
      .map((dot) => ({ index: dot.index, off: Math.hypot(left + dot.x - clientX, top + dot.y - clientY) }))
      .reduce((nearest, dot) => (dot.off < nearest.off ? dot : nearest));
  }
}
