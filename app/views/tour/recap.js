// The end of a lesson: what she answered at each step and, unless it is a quiz, what was right.
import { visibleFrame } from "../../../static/js/state/flags.js";
import { locate } from "../../../static/js/transport/keys.js";
import { one, write } from "../../../static/js/view/dom.js";
import { isRight, isStale, responseAt } from "./responses.js";

/** @type {(html?: string) => string} */
const plain = (html = "") => new DOMParser().parseFromString(html, "text/html").body.textContent ?? "";

/** @type {(frame: Frame, letters: string) => string} */
const optionsIn = ({ html }, letters) =>
  [...letters].map((letter) => `${letter.toUpperCase()}: ${plain(html[`option_${letter}`])}`).join(", or ");

/**
 * Only a step that she has answered or revealed needs its block, which she has usually fetched already.
 * @param {Widget} widget @param {import("./responses.js").Step} step @param {number} number
 */
function rowOf({ config, state, flags, store }, step, number) {
  const response = responseAt(config, state, number);
  const row = { number, title: step.title, question: "", given: "Not answered", right: "", key: "", isWaiting: false };
  if (isStale(step, response)) return { ...row, given: "This step has changed since you answered. Answer it again." };
  if (!response) return row;
  const { key } = locate(config, "tour", { ...state, step: number });
  const { block, error } = store.get(key) ?? {};
  if (!block) return { ...row, key, given: error ?? "…", isWaiting: !error };
  const frame = visibleFrame(block.frame(""), new Set([...flags, "revealed"]));
  const isChoice = "option_a" in frame.html;
  const given = (isChoice ? optionsIn(frame, response.value) : response.value) || row.given;
  const answered = { ...row, key, question: plain(frame.html.question), given };
  if (!frame.text.answer) return answered;
  const right = isChoice ? optionsIn(frame, frame.data.key.letters) : frame.text.answer;
  if (!response.value) return { ...answered, right };
  const wasRight = isRight(config, frame.data.key, response.value);
  return { ...answered, right, wasRight, given: `${wasRight ? "✓" : "✗"} ${given}` };
}

/** @type {(widget: Widget, steps: import("./responses.js").Step[]) => string[]} Gives the keys of the blocks that it needs. */
export function showRecap(widget, steps) {
  const recap = one(widget.root, ".tour-recap");
  /** @type {(ReturnType<typeof rowOf> & { wasRight?: boolean })[]} */
  const rows = steps.flatMap((step, place) => (step.kind === "slide" ? [] : [rowOf(widget, step, place + 1)]));
  const body = one(recap, "tbody");
  while (body.rows.length > rows.length) body.deleteRow(-1);
  while (body.rows.length < rows.length) body.append(one(recap, "template").content.firstElementChild.cloneNode(true));
  for (const [place, row] of rows.entries()) {
    const [step, given, right] = body.rows[place].cells;
    one(step, "a").dataset.to = `step=${row.number}`;
    write(one(step, "a"), `${row.number}. ${row.title}`);
    write(one(step, "small"), row.question);
    write(given, row.given);
    write(right, row.right);
    given.dataset.wasRight = row.wasRight ?? "";
    right.hidden = widget.state.quiz;
  }
  const isAnswered = (/** @type {{ key: string, number: number }} */ { key, number }) =>
    key && responseAt(widget.config, widget.state, number)?.value;
  const marked = steps.filter(({ kind }) => ["choice", "number"].includes(kind));
  const isWaiting = rows.some((row) => row.isWaiting);
  let summary = rows.length
    ? `You answered ${rows.filter(isAnswered).length} of ${rows.length}.`
    : "That was the last step.";
  if (marked.length && !isWaiting && !widget.state.quiz) {
    summary += ` Your score is ${rows.filter(({ wasRight }) => wasRight).length} out of ${marked.length}.`;
  }
  write(one(recap, "[data-recap-summary]"), summary);
  recap.ariaBusy = String(isWaiting);
  return rows.map(({ key }) => key).filter(Boolean);
}
