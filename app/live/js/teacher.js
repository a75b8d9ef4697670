// The teacher's screen: tells the server what the widget shows, and adds the class's strip, tally and plot to it.
import { holds } from "../../../static/js/state/flags.js";
import { queryFor, readLink } from "../../../static/js/state/link.js";
import { neighbour } from "../../../static/js/state/values.js";
import { unpack } from "../../../static/js/transport/blocks.js";
import { locate } from "../../../static/js/transport/keys.js";
import { all, isShowing, one, targetOf, write } from "../../../static/js/view/dom.js";
import { Part } from "../../../static/js/view/part.js";
import { outlineOf, withResponse, withReveal } from "../../views/tour/responses.js";
import { bindInvitation, fill } from "./invitation.js";
import { keepThroughReload } from "./reload.js";
import { ReconnectingSocket } from "./socket.js";

/** The cards that the phones follow: each one's part, and the flag that holds while it shows its answer. */
const FOLLOWED = [
  { card: "tour", part: "tour", revealed: "revealed" },
  { card: "experiments", part: "case", revealed: "!choice=none" },
  { card: "play", part: "play" },
];
const SLOWEST_QUESTION = 20_000; // ms

const widget = window.nudgelab;
const { root, config } = widget;
root.prepend(one(document, "template#live").content);
root.classList.add("live");
one(root, "[data-moved=nav]").replaceWith(one(root, "header nav") ?? "");
one(root, "[data-moved=theme]").replaceWith(one(root, "header [data-setting=theme]"));
const classPlot = new Part(widget, one(root, "[data-class-plot]"));
const invite = bindInvitation(root);
const composer = one(root, ".live-ask");

/** @type {{ classId?: string, shown?: string, joinUrl?: string, flags: string[], reveal?: State }} the server's last message */
let view = { flags: [] };
/** @type {{ classId?: string, windowId?: string }} The server gives each window its id. */
let identity = keepThroughReload("nudgelab-window", () => identity) ?? {};
/** What only this screen knows: whether the tally is open, or the game itself on show. */
const localFlags = new Set();
let sentPlace = "";
/** @type {PackedFrame | undefined} */
let classFrame;

/** @param {object} message */
const send = (message) => socket.send({ classId: view.classId, ...message }, SLOWEST_QUESTION);

const followed = () => FOLLOWED.find(({ card }) => widget.flags.has(`card=${card}`));
const isRevealed = () => Boolean(followed()?.revealed) && holds(followed()?.revealed, widget.flags);

/** The answers on this screen are nobody's work, so there is nothing to undo. */
const dismissUndo = () => one(root, "[data-undo] [data-close]").click();

function takeBackAnswer() {
  widget.act(followed()?.part === "tour" ? withResponse(config, widget.state) : { choice: "none" });
  dismissUndo();
}

/** @param {string} query Of the window that steered before. What she looked at in this one must not reach the phones. */
function continueClass(query) {
  widget.replace(readLink(config, query).state);
  dismissUndo();
}

const showClassPlot = () => classFrame && classPlot.show(classFrame);

function shownBlock() {
  const part = followed()?.part;
  return part ? locate(config, part, widget.state).key : "";
}

/** Until the server has caught up with this window, its tally and its answer are those of another question. */
const isCurrent = () => view.shown === shownBlock();

function sendPlace() {
  const place = {
    show: shownBlock(),
    revealed: isRevealed(),
    answers: widget.flags.has("answers"),
  };
  if (!view.flags.includes("steering") || sentPlace === JSON.stringify(place)) return;
  sentPlace = JSON.stringify(place);
  if (!isCurrent()) localFlags.delete("tally");
  send({ ...place, query: queryFor(config, widget.state) });
  showControls();
}

function showControls() {
  const flags = new Set([...view.flags, ...localFlags]);
  if (isCurrent()) flags.add("current");
  if (holds("current poll tally !voting", flags)) flags.add("tally-open");
  const focused = document.activeElement;
  for (const each of all(root, "[data-while]")) each.hidden = !holds(each.dataset.while, flags);
  for (const each of all(root, "[data-enabled]")) each.toggleAttribute("disabled", !holds(each.dataset.enabled, flags));
  for (const each of all(root, "[data-label]")) each.classList.toggle("unused", !holds(each.dataset.label, flags));
  one(root, "[data-do=tally]").ariaExpanded = String(flags.has("tally-open"));
  // A button that has gone would strand the keyboard.
  if (focused?.matches("[data-do]") && focused.closest("[hidden], :disabled")) one(root, ".live-strip").focus();
  showClassPlot();
}

/** @type {(next: any, isFirst: boolean) => Promise<void>} */
async function receive(next, isFirst) {
  const before = identity.classId;
  if (before && before !== next.classId) {
    // Her choices in an earlier class would give this one the answers.
    identity = { windowId: next.windowId };
    view = { flags: [] };
    socket.onView = () => {};
    return location.replace("../teach");
  }
  identity = { classId: next.classId, windowId: next.windowId };
  if (view.flags.includes("not-steering") && typeof next.query === "string") continueClass(next.query);
  const ownLesson = outlineOf(config, { lesson: "" });
  if (ownLesson && ownLesson.version !== next.lessonVersion) return location.reload(); // She has saved it again.
  const hasStoppedAsking = view.flags.includes("asking") && !next.flags.includes("asking");
  if (isFirst || hasStoppedAsking || !view.flags.includes("steering")) sentPlace = "";
  if (isFirst || next.joinUrl !== view.joinUrl) invite(!before && next.flags.includes("steering"));
  view = next;
  sendPlace();
  write(one(root, "[data-warning]"), next.warning);
  write(one(root, "[data-asked]"), next.asked ?? "");
  for (const slot of all(root, "[data-count]")) fill(slot, next.count);
  for (const [name, html] of Object.entries(next.html)) fill(one(root, `[data-slot=${name}]`), html);
  showControls();
  const block = next.block && (await unpack(next.block));
  if (!block || view !== next) return;
  classFrame = block.frame("");
  showClassPlot();
}

/** @param {string} flag */
const toggle = (flag) => localFlags.delete(flag) || localFlags.add(flag);

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  invite: () => invite(true),
  steer: () => send({ do: "steer" }),
  tally() {
    if (view.flags.includes("voting")) {
      localFlags.add("tally");
      send({ do: "tally" });
    } else toggle("tally");
  },
  again() {
    localFlags.delete("tally");
    if (view.flags.includes("revealed")) takeBackAnswer();
    else send({ do: "again" });
  },
  reveal() {
    if (view.flags.includes("asking")) {
      localFlags.delete("tally");
      send({ do: "done" });
    } else if (isCurrent())
      widget.act(followed()?.part === "tour" ? withReveal(config, widget.state) : (view.reveal ?? {}));
  },
  compose: () => composer.showModal(),
  demonstrate: () => toggle("demonstrating"),
  toss() {
    localFlags.delete("demonstrating");
    send({ do: "toss" });
  },
  replay: () => confirm("Clear the class’s rolls, and play again?") && send({ do: "replay" }),
  new: () => confirm("Begin a new class? These tallies stay under “Earlier classes”.") && send({ do: "new" }),
};

root.addEventListener("click", (event) => {
  const button = targetOf(event, "[data-do]");
  if (!button) return;
  COMMANDS[button.dataset.do ?? ""]();
  showControls();
});
composer.addEventListener("submit", (/** @type {any} */ { target, submitter }) => {
  if (!submitter.value) return;
  localFlags.delete("tally");
  send({ do: "ask", words: target.elements.words.value, letters: Number(submitter.value) });
  target.reset();
});
// The clicker goes through the cases as it goes through the tour.
addEventListener("keydown", (event) => {
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by || followed()?.part !== "case" || event.ctrlKey || event.metaKey || targetOf(event, "input, dialog")) return;
  event.preventDefault();
  if (event.repeat) return;
  if (by > 0 && !isRevealed()) COMMANDS.reveal();
  else widget.act({ case: neighbour(config.specs.case, widget.state.case, by) ?? widget.state.case });
});
widget.addEventListener("render", () => {
  sendPlace();
  if (isShowing(classPlot.element)) showClassPlot();
  // Reveal chooses the best experiment, for which the class has earned no praise.
  for (const headline of all(root, "[data-part=case] [data-text=verdict]"))
    write(headline, widget.partOf(headline).frame.text.neutral_verdict ?? "");
});
const socketPath = () => `steer?window=${identity.windowId ?? ""}&visibility=${document.visibilityState}`;
const socket = new ReconnectingSocket(socketPath, receive, () => {
  write(one(root, "[data-warning]"), "The phones are out of reach. If this lasts, open the link in the terminal.");
});
