// Saves the table of the part that the nearest data-download names, with any columns that its boxes add.
import { all, isShowing, one, write } from "../../../static/js/view/dom.js";
import { fileName, save } from "../../../static/js/view/downloads.js";
import { extensions } from "../../../static/js/view/extensions.js";

/**
 * Unpacks a column of a single exported file, as packed by compact.py.
 * @type {(recipe: { first: number[], step: number[], rest?: number[] }, level: number, basis: number[][]) => number[]}
 */
function unpackColumn({ first, step, rest = [] }, level, basis) {
  const levels = rest.length / basis[0].length;
  return Array.from(basis[0], (_, row) => {
    const sum = basis.reduce((total, column, i) => total + (first[i] + level * step[i]) * column[row], 0);
    const differences = rest.slice(row * levels, row * levels + level + 1);
    return differences.reduce((total, difference, i) => total + (level + 1 - i) * difference, sum);
  });
}

extensions.effects.downloadLog = async (widget, button) => {
  const group = /** @type {HTMLElement} */ (button.closest("[data-download]"));
  const [part, complaint] = [group.dataset.download ?? "", one(group, ".complaint")];
  const further = all(group, ":checked")
    .filter(isShowing)
    .flatMap((box) => box.getAttribute("value")?.split(" ") ?? []);
  const name = fileName(widget, ["log", ...further].join("+"), part);
  write(complaint, "");
  const frames = await Promise.all(
    [part, `${part}_basis`].filter((each) => each in widget.config.parts).map((each) => widget.fetch(each)),
  );
  const error = frames.find((each) => each instanceof Error);
  if (error) return write(complaint, `No file was saved. ${error.message} Try again in a moment.`);
  const [frame, basis] = /** @type {Frame[]} */ (frames);
  const names = [...frame.data.usual, ...further].filter((each) => each in frame.data);
  const columns = names.map((each) =>
    basis ? unpackColumn(frame.data[each], frame.data.level, basis.data.columns) : frame.data[each],
  );
  const cells = (/** @type {number} */ row) => columns.map((column) => Number(column[row].toFixed(6)));
  const rows = Array.from(columns[0], (_, row) => `${row},${cells(row)}\n`);
  save(new Blob([`episode,${names}\n`, ...rows], { type: "text/csv" }), `${name}.csv`);
};
