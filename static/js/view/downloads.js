// Saving files, and a plot as a picture for a slide or for paper.
import { asText, same, shown } from "../state/values.js";
import { settingsOfPart } from "../transport/keys.js";
import { all, isShowing, one } from "./dom.js";
import { canvasOf } from "./internals.js";

/** @type {(widget: Widget, part: string) => string[]} */
function settingsOf({ config }, part) {
  const { keys, axis } = config.parts[part];
  return axis ? [...keys, axis] : keys;
}

/**
 * A name that differs whenever the content does: `stem`, and each of the settings that is not at its default.
 * @type {(widget: Widget, stem: string, part: string, more?: string[], values?: State) => string}
 */
export function fileName(widget, stem, part, more = [], values = widget.state) {
  const { specs } = widget.config;
  const state = settingsOfPart(widget.config, part, values);
  const names = [...new Set([...settingsOf(widget, part), ...more])];
  const changed = names.filter((name) => !same(state[name], specs[name].default));
  return ["nudgelab", stem, ...changed.map((name) => `${name}=${asText(state[name])}`)].join("-");
}

/** @type {(blob: Blob, name: string) => void} */
export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @type {(pen: CanvasRenderingContext2D, words: string, width: number) => string[]} */
function wrapped(pen, words, width) {
  const lines = [""];
  for (const word of words.split(/[ \n]+/)) {
    if (pen.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}

/** @type {(widget: Widget, button: HTMLElement) => void} */
export function savePicture(widget, button) {
  const figure = /** @type {HTMLElement} */ (button.closest("figure"));
  const host = one(figure, "[data-plot]");
  const [plot, part] = [widget.plotAt(host), widget.partOf(host).name];
  if (!plot?.view) return;
  const { specs } = widget.config;
  const state = settingsOfPart(widget.config, part, widget.state);
  const controls = host.dataset.controls.split(" ").filter((/** @type {string} */ name) => name in specs);
  const names = [...new Set([...settingsOf(widget, part), ...controls])].filter((name) => asText(state[name]));
  const settings = names.map((name) =>
    `${specs[name].label}: ${shown(specs[name], state[name])}`.replaceAll(" ", "\u00a0"),
  );
  const notes = [
    ...all(figure, ".note")
      .filter(isShowing)
      // biome-ignore lint/performance/useDomNodeTextContent: it would take in the sentences that are hidden
      .map((note) => note.innerText.trim()),
    settings.join(" · "),
  ];

  const drawn = canvasOf(plot.view);
  const unit = (Number.parseFloat(plot.token("--plot-text")) * drawn.width) / host.offsetWidth;
  const picture = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const noteFont = `${0.85 * unit}px ${plot.token("--font")}`;
  pen.font = noteFont;
  const lines = notes.flatMap((note) => wrapped(pen, note, drawn.width));
  Object.assign(picture, { width: drawn.width + 2 * unit, height: drawn.height + (3.6 + 1.2 * lines.length) * unit });
  pen.fillStyle = plot.token("--surface");
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.drawImage(drawn, unit, 2.5 * unit);
  Object.assign(pen, { fillStyle: plot.token("--text"), font: `bold ${1.1 * unit}px ${plot.token("--font")}` });
  pen.fillText(host.dataset.title, unit, 1.8 * unit, drawn.width);
  Object.assign(pen, { fillStyle: plot.token("--muted"), font: noteFont });
  for (const [row, line] of lines.entries()) pen.fillText(line, unit, drawn.height + (3.7 + 1.2 * row) * unit);
  const name = `${fileName(widget, host.dataset.plot, part, controls)}.png`;
  picture.toBlob((blob) => blob && save(blob, name));
}

// A canvas is not laid out again for paper, so each plot is printed from a picture of itself, which can shrink to fit.
/** @param {Widget} widget */
export function preparePrinting(widget) {
  addEventListener("beforeprint", () => {
    for (const host of all(widget.root, "[data-plot]").filter(isShowing)) {
      const view = widget.plotAt(host)?.view;
      host.querySelector(":scope > canvas")?.remove();
      if (view) host.append(canvasOf(view));
    }
  });
}
