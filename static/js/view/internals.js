// All that the browser's side takes from the insides of BokehJS. Check each on an upgrade.

/** @param {object} json a document, as Python serialised it */
export const documentFrom = (json) => Bokeh.require("document").Document.from_json(json);

/**
 * BokehJS may put a paint off by a frame, behind the readouts. This paints in the very next one.
 * @param {any} view
 */
export function paintEveryFrame(view) {
  /** @type {Promise<void> | null} */
  let painting = null;
  const paint = () => {
    painting ??= new Promise(requestAnimationFrame).then(() => {
      painting = null;
      if (!view.is_destroyed) view.repaint();
    });
    return painting;
  };
  view.throttled_paint = Object.assign(paint, { stop() {} });
  // It would read this back from the CSS for every label. Ours are all sized in pixels, and do not use it.
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });
}

/**
 * At each paint BokehJS reads every colour and font back from the CSS, and writes each renderer's unchanged place into
 * a style sheet. Each forces a layout. This changes every plot, so it is only for a page that is ours alone.
 */
export function paintWithoutLayouts() {
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
  Bokeh.require("core/dom").InlineStyleSheet.prototype._update = function (/** @type {string} */ css) {
    if (this.el.textContent !== css) this.el.textContent = css;
  };
}

/** @type {(view: any) => { x_scale: any, y_scale: any }} Each maps between the plot's units and its pixels. */
export const scalesOf = (view) => view.frame;

/** @type {(view: any) => HTMLCanvasElement} */
export const canvasOf = (view) => view.export("png", true).canvas;
