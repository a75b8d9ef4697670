// Large scripts load only once the first screen has been painted.
import { inflate } from "../transport/blocks.js";
import { one } from "../view/dom.js";

/** @type {(options: Partial<HTMLScriptElement>) => Promise<unknown>} */
export const loadScript = (options) =>
  new Promise((onload) =>
    document.head.append(Object.assign(document.createElement("script"), { async: false, onload }, options)),
  );

/** @type {(id: string) => string | undefined} A file may still be arriving. An element is whole once it ends in a newline. */
export function arrived(id) {
  const text = document.getElementById(id)?.textContent;
  return text?.endsWith("\n") ? text : undefined;
}

/** @type {(widget: Widget, isDone: () => unknown) => Promise<void>} Checked at each render; waits for the paint. */
export function after(widget, isDone) {
  return new Promise((resolve) => {
    const check = () => {
      if (!isDone()) return;
      widget.removeEventListener("render", check);
      // A tab in the background, or a frame off the screen, is not painted.
      setTimeout(resolve, 100);
      requestAnimationFrame(() => setTimeout(resolve));
    };
    widget.addEventListener("render", check);
    check();
  });
}

/** @type {(src: string) => Promise<unknown>} A static host may send it as a type that browsers refuse to run. */
const loadFromAnyHost = (src) =>
  new Promise((onload) => {
    const onerror = async () => {
      const answer = await fetch(src).catch(() => undefined);
      if (!answer?.ok) return;
      loadScript({ textContent: await answer.text() });
      onload(undefined);
    };
    loadScript({ src, onload, onerror });
  });

/** @param {Widget} widget BokehJS is at the address of the element "bokeh", or deflated inside it. */
export async function loadPlots(widget) {
  await after(widget, () => arrived("plots") && arrived("bokeh"));
  const { src } = one(document, "#bokeh").dataset;
  if (src && widget.config.host === "site") await loadFromAnyHost(src);
  else if (src) await loadScript({ src });
  else loadScript({ textContent: await inflate(arrived("bokeh") ?? "").text() });
  Bokeh.set_log_level("warn");
  await widget.startPlots(arrived("plots") ?? "");
}
