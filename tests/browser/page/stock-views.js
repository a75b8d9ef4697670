// For each plot on show, the share of its pixels that differ from a copy which BokehJS paints with its own views.
async () => {
  function pixelsOf(view) {
    const { canvas, ctx } = view.canvas_view.compose();
    return ctx.getImageData(1, 1, canvas.width - 2, canvas.height - 2).data; // The page clips the outermost.
  }
  async function stockView(host, { document: ours }) {
    const copy = Bokeh.require("document/document").Document.from_json_string(ours.to_json_string());
    const [plot] = copy.roots();
    for (const renderer of plot.renderers) renderer.level = renderer.glyph.type === "Text" ? "annotation" : "glyph";
    const element = host.appendChild(document.createElement("div"));
    return (await Bokeh.require("embed/standalone").add_document_standalone(copy, element)).get_one(plot);
  }
  const shares = {};
  for (const host of [...document.querySelectorAll("[data-plot]")].filter((each) => each.checkVisibility())) {
    const plot = nudgelab.plotAt(host);
    const stock = await stockView(host, plot);
    await new Promise(requestAnimationFrame);
    const [ours, theirs] = [plot.view, stock].map(pixelsOf);
    shares[host.dataset.plot] =
      ours.filter((value, place) => Math.abs(value - theirs[place]) > 40).length / ours.length;
  }
  return shares;
};
