// Saves the table of the part that the nearest data-download names, with any columns that its boxes add.
import { visibleFrame } from "../../../static/js/state/flags.js";
import { explain } from "../../../static/js/transport/download.js";
import { locate } from "../../../static/js/transport/keys.js";
import { all, isShowing, one, write } from "../../../static/js/view/dom.js";
import { fileName, save } from "../../../static/js/view/downloads.js";
import { extensions } from "../../../static/js/view/extensions.js";

/** @type {(widget: Widget, part: string, further: string[], values: State) => Promise<void>} */
async function saveTable(widget, part, further, values) {
  const name = fileName(widget, ["log", ...further].join("+"), part, [], values);
  const { key, frame } = locate(widget.config, part, values);
  const { data } = visibleFrame((await widget.store.once(key)).frame(frame), widget.flags);
  const names = [...data.usual, ...further].filter((each) => each in data);
  const cells = (/** @type {number} */ row) => names.map((each) => Number(data[each][row].toFixed(6)));
  const rows = Array.from(data.nudge, (_, row) => `${row},${cells(row)}\n`);
  save(new Blob([`episode,${names}\n`, ...rows], { type: "text/csv" }), `${name}.csv`);
}

extensions.effects.downloadLog = async (widget, button) => {
  const group = /** @type {HTMLElement} */ (button.closest("[data-download]"));
  const ticked = all(group, ":checked").filter(isShowing);
  const further = ticked.flatMap((box) => box.getAttribute("value")?.split(" ") ?? []);
  const ofItsFrame = group.closest("[data-part]") && widget.partOf(group).frame.data.world; // A slide has its own.
  write(one(group, ".complaint"), "");
  widget.setFlag("fetching", true);
  await saveTable(widget, group.dataset.download ?? "", further, { ...widget.state, ...ofItsFrame }).catch((error) =>
    write(one(group, ".complaint"), `No file was saved. ${explain(error).message} Try again in a moment.`),
  );
  widget.setFlag("fetching", false);
};
