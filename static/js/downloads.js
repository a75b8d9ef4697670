// Saving the log as CSV, and a plot as a picture.

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function saveLog(lab, withWind) {
  const { who, noise, seed } = lab.state;
  const frame = await lab.fetch("table");
  if (!frame) return;
  const names = Object.keys(frame.data).filter((name) => withWind || name !== lab.config.hiddenColumn);
  const columns = names.map((name) => frame.data[name]);
  const rows = Array.from(columns[0], (_, episode) => `${episode},${columns.map((column) => column[episode])}\n`);
  save(new Blob([`episode,${names}\n`, ...rows], { type: "text/csv" }), `log-${who}-noise-${noise}-seed-${seed}.csv`);
}

export function savePicture(plot) {
  if (!plot?.view) return;
  const drawn = plot.view.export("png", true).canvas;
  const unit = (parseFloat(plot.token("--plot-text")) * drawn.width) / plot.host.offsetWidth;
  const size = { width: drawn.width + 2 * unit, height: drawn.height + 3.5 * unit };
  const picture = Object.assign(document.createElement("canvas"), size);
  const pen = picture.getContext("2d");
  pen.fillStyle = plot.token("--surface");
  pen.fillRect(0, 0, size.width, size.height);
  pen.drawImage(drawn, unit, 2.5 * unit);
  Object.assign(pen, { fillStyle: plot.token("--text"), font: `bold ${1.1 * unit}px ${plot.token("--font")}` });
  pen.fillText(plot.host.dataset.title, unit, 1.8 * unit, drawn.width);
  picture.toBlob((blob) => save(blob, `nudgelab-${plot.host.dataset.plot.replace("_", "-")}.png`));
}
