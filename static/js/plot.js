// One Bokeh figure, built when it is first seen. After that only its ranges and its layers' data change.
import { columnsOf } from "./layers.js";
import { holds } from "./state.js";

/** BokehJS may put a paint off by a frame, behind the readouts. This paints in the very next one. */
function paintEveryFrame(view) {
  let painting = null;
  const paint = () =>
    (painting ??= new Promise(requestAnimationFrame).then(() => {
      painting = null;
      if (!view.is_destroyed) view.repaint();
    }));
  view.throttled_paint = Object.assign(paint, { stop() {} });
}

export class Plot {
  #tokens = new Map();
  #drawn = new Map();
  #last = null;

  constructor(host, { document: json, tokens }) {
    this.host = host;
    this.styled = tokens;
    this.document = Bokeh.require("document").Document.from_json(json);
    [this.model] = this.document.roots();
    this.sources = this.model.renderers.map((renderer) => renderer.data_source);
    this.restyle();
  }

  token = (name) => {
    if (!this.#tokens.has(name)) {
      const text = getComputedStyle(this.host).getPropertyValue(name).trim();
      this.#tokens.set(name, text && !isNaN(text) ? Number(text) : text);
    }
    return this.#tokens.get(name);
  };

  /** Take colours and sizes from the CSS tokens again, if any has changed with the theme or the width. */
  restyle() {
    const before = this.#tokens;
    this.#tokens = new Map();
    if (!this.host.offsetWidth) return void (this.#tokens = before);
    if (before.size && [...before].every(([name, value]) => this.token(name) === value)) return;
    for (const model of this.document.all_models) {
      const tokens = Object.entries(this.styled[model.tags[0]] ?? {});
      if (tokens.length) model.setv(Object.fromEntries(tokens.map(([property, name]) => [property, this.token(name)])));
    }
    this.#drawn.clear();
    if (this.#last) this.show(...this.#last);
  }

  async #mount() {
    const canvas = document.createElement("div");
    canvas.inert = true; // The host describes the plot, so its insides are no tab stops and take no touches.
    this.host.append(canvas);
    const views = await Bokeh.embed.add_document_standalone(this.document, canvas);
    this.view = views.get_one(this.model);
    paintEveryFrame(this.view);
    this.#drawn.clear(); // Data that changed while the views were being built may have been missed.
    if (this.#changedMeanwhile) this.show(...this.#last);
    new ResizeObserver(() => this.restyle()).observe(this.host);
  }

  #changedMeanwhile = false;

  show(scene, moment) {
    this.#last = [scene, moment];
    this.scene = scene;
    this.model.x_range.setv({ start: scene.x[0], end: scene.x[1] });
    this.model.y_range.setv({ start: scene.y[0], end: scene.y[1] });
    for (const source of this.sources) {
      const visible = (scene.layers[source.name] ?? []).filter((piece) => holds(piece.when, moment.flags));
      const inputs = visible.flatMap((piece) => [piece, piece.at && moment.time, moment.state[piece.follows]]);
      const drawn = this.#drawn.get(source);
      if (drawn?.length === inputs.length && drawn.every((input, i) => input === inputs[i])) continue;
      this.#drawn.set(source, inputs);
      source.data = columnsOf(source.name, visible, { ...moment, height: scene.y }, this.token);
      this.#changedMeanwhile = Boolean(this.mounted);
    }
    const description = `${scene.about} ${moment.flags.has("answers") ? scene.answer : ""}`.trim();
    if (this.host.ariaLabel !== description) this.host.setAttribute("aria-label", description);
    this.mounted ??= this.#mount();
  }

  /** The nudge and distance, or whatever the axes hold, under a pointer. */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.host.getBoundingClientRect();
    const { x_scale, y_scale } = this.view.frame;
    return { x: x_scale.invert(clientX - left), y: y_scale.invert(clientY - top) };
  }

  /** The dot nearest to a pointer, among those with these indexes or among all, and how many pixels off it is. */
  dotAt(event, indexes) {
    const [{ x, y }] = this.scene.layers.dots;
    const point = this.pointAt(event);
    const { x_scale, y_scale } = this.view.frame;
    const pixels = (scale, from, to) => scale.compute(from) - scale.compute(to);
    return [...(indexes ?? x.keys())]
      .filter((index) => index !== null && index < x.length)
      .map((index) => ({ index, off: Math.hypot(pixels(x_scale, x[index], point.x), pixels(y_scale, y[index], point.y)) }))
      .reduce((nearest, dot) => (dot.off < nearest.off ? dot : nearest));
  }
}
