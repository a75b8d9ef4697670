// Beside a link that is handed in, says how many of its slopes cannot earn a mark.
import { all, write } from "../../../static/js/view/dom.js";
import { extensions } from "../../../static/js/view/extensions.js";

extensions.afterShow.push(({ name, widget }) => {
  if (name !== "homework") return;
  const fields = /** @type {HTMLInputElement[]} */ (all(widget.root, ".homework-questions input"));
  const blank = fields.filter(({ value }) => !value.trim()).length;
  const slips = fields.filter(({ value, validity }) => value.trim() && validity.patternMismatch).length;
  /** @type {(count: number, singular: string, plural: string) => string} */
  const sentence = (count, singular, plural) =>
    count ? `${count} of your ${fields.length} slopes ${count > 1 ? plural : singular}. ` : "";
  const faults = sentence(blank, "is blank", "are blank") + sentence(slips, "is not a number", "are not numbers");
  for (const warning of all(widget.root, ".homework-unfinished"))
    write(warning, faults && `${faults}To change that, type a number in each field and press Hand in again.`);
});
