// Saves the table of the part that the nearest data-download names, with any columns that its boxes add.
import { all, isShowing, one, write } from "../../../static/js/view/dom.js";
import { fileName, save } from "../../../static/js/view/downloads.js";
import { extensions } from "../../../static/js/view/extensions.js";

extensions.effects.downloadLog = async (widget, button) => {
  const group = /** @type {HTMLElement} */ (button.closest("[data-download]"));
  const [part, complaint] = [group.dataset.download ?? "", one(group, ".complaint")];
  const further = all(group, ":checked")
    .filter(isShowing)
    .flatMap((box) => box.getAttribute("value")?.split(" ") ?? []);
  const name = fileName(widget, ["log", ...further].join("+"), part);
  write(complaint, "");
  const frame = await widget.fetch(part);
  if (frame instanceof Error) return write(complaint, `No file was saved. ${frame.message} Try again in a moment.`);
  const names = [...frame.data.usual, ...further].filter((each) => each in frame.data);
  const cells = (/** @type {number} */ row) => names.map((each) => Number(frame.data[each][row].toFixed(6)));
  const rows = Array.from(frame.data.nudge, (_, row) => `${row},${cells(row)}\n`);
  save(new Blob([`episode,${names}\n`, ...rows], { type: "text/csv" }), `${name}.csv`);
};
