// All that the browser's side takes from the insides of BokehJS. Check each on an upgrade.

/**
 * Draws one layer with its Bokeh glyph. The stock view keeps four more copies of the glyph, an index of its points and
 * a place in the page's layout, all for tools that our plots do not have.
 */
function defineLayerView() {
  const { RendererView } = Bokeh.require("models/renderers/renderer");
  const { build_view } = Bokeh.require("core/build_views");
  const { Indices } = Bokeh.require("core/types");
  return class LayerView extends RendererView {
    #isStale = false;
    #isReading = false;
    #reading = Promise.resolve();

    async lazy_initialize() {
      await super.lazy_initialize();
      this.glyph = await build_view(this.model.glyph, { parent: this });
      this.glyph.index_data = () => {};
      for (const model of [this.model.data_source, this.model.glyph]) this.connect(model.change, () => this.#update());
      await this.#update();
    }

    /** A glyph takes in its data over several microtasks, so changes take turns, and only the last of a run is read. */
    #update() {
      if (!this.#isStale) this.#reading = this.#reading.then(() => this.#read());
      this.#isStale = true;
      return this.#reading;
    }

    async #read() {
      const source = this.model.data_source;
      [this.#isStale, this.#isReading] = [false, true];
      this.rows = Indices.all_set(source.length);
      const built = this.glyph.set_data(source, this.rows);
      this.glyph.set_visuals(source, this.rows);
      await built;
      this.glyph.after_visuals();
      this.#isReading = false;
      this.request_paint();
    }

    /** Labels reach into the margin. */
    get needs_clip() {
      return this.model.glyph.type !== "Text";
    }

    get data_source() {
      return this.model.properties.data_source;
    }

    /** @param {CanvasRenderingContext2D} pen */
    _paint(pen) {
      if (this.#isReading || !this.rows.count) return;
      this.glyph.map_data();
      this.glyph.paint(pen, this.rows.ones());
    }

    update_position() {}
  };
}

function definePlotView() {
  return class PlotView extends Bokeh.require("models/plots/plot").PlotView {
    /** @type {Promise<void> | undefined} */
    #painting;

    /** Everything is painted on the canvas, so the empty elements of its axes, panels and layers stay off the page. */
    async lazy_initialize() {
      await super.lazy_initialize();
      for (const view of this.children_views()) if (view !== this.canvas_view) view.render_to = () => {};
    }

    /** The stock view may put a paint off by a frame, behind the readouts, and measures its axes again each time. */
    schedule_paint() {
      if (this.is_paused) return;
      this.#painting ??= new Promise(requestAnimationFrame).then(() => {
        this.#painting = undefined;
        if (this._invalidate_all) this.repaint();
        else this.paint();
      });
    }

    /** It would be read back from the CSS for every label. Ours are all sized in pixels, and do not use it. */
    get base_font_size() {
      return null;
    }
  };
}

/** @type {{ layer: unknown, plot: unknown } | undefined} They can be defined only once BokehJS has come. */
let views;

/** @param {object} json a document of one plot, as Python serialised it */
export function documentFrom(json) {
  views ??= { layer: defineLayerView(), plot: definePlotView() };
  const document = Bokeh.require("document/document").Document.from_json(json);
  const [plot] = document.roots();
  plot.default_view = views.plot;
  for (const renderer of plot.renderers) renderer.default_view = views.layer;
  return document;
}

/** @type {(document: any, element: HTMLElement) => Promise<any>} Gives the plot's view. */
export async function mount(document, element) {
  const built = await Bokeh.require("embed/standalone").add_document_standalone(document, element);
  return built.get_one(document.roots()[0]);
}

/**
 * At each paint BokehJS reads every colour and font back from the CSS, which forces the page's styles to be worked out.
 * This changes every plot, so it is only for a page that is ours alone.
 */
export function paintWithoutCss() {
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
}

/** @type {(view: any) => { x_scale: any, y_scale: any }} Each maps between the plot's units and its pixels. */
export const scalesOf = (view) => view.frame;

/** @type {(view: any) => HTMLCanvasElement} */
export const canvasOf = (view) => view.export("png", true).canvas;
