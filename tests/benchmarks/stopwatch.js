// Runs before a page's own scripts. Times a load or an action until the end of the first frame in which the text has
// changed, nothing is busy, and the plots have been painted.
const painted = new Set();
const stroke = CanvasRenderingContext2D.prototype.stroke;
CanvasRenderingContext2D.prototype.stroke = function (...path) {
  painted.add(this.canvas);
  return stroke.apply(this, path);
};

const roots = [document];
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  roots.push(attachShadow.call(this, options));
  return roots.at(-1);
};

const TEXT = "[data-readout], [data-text], .tour-words";
function texts() {
  const root = roots.find((each) => each.querySelector(TEXT));
  return [...(root?.querySelectorAll(TEXT) ?? [])].map((each) => each.textContent).join("");
}
const busy = () => document.querySelector("[aria-busy=true]:not([hidden] *, details:not([open]) *)");

async function endOfFrameWhen(ready, canvases, isBusy = busy) {
  for (const deadline = performance.now() + 20_000; performance.now() < deadline; ) {
    await new Promise(requestAnimationFrame);
    const wasReady = ready() && !isBusy();
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    if (wasReady && painted.size >= canvases) return performance.now();
  }
  throw new Error("The page never finished painting.");
}

// Until the script has shown the first frame, the numbers are a still picture and the slider does nothing.
const sliderWorks = () => window.nudgelab?.flags.size && document.querySelector("[data-readout]")?.textContent;
window.firstScreenTime = endOfFrameWhen(sliderWorks, 0, () => false).catch(() => null);
window.loadTime = endOfFrameWhen(texts, 3);

window.armStopwatch = ({ text, canvases }) => {
  const before = texts();
  window.actionTime = new Promise((resolve) => {
    const armed = new AbortController();
    const start = ({ timeStamp }) => {
      armed.abort();
      painted.clear();
      resolve(endOfFrameWhen(() => !text || texts() !== before, canvases).then((end) => end - timeStamp));
    };
    for (const type of ["keydown", "pointerup"]) addEventListener(type, start, { capture: true, signal: armed.signal });
  });
};
