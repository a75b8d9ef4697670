// A student's phone: shows what the server sends, and sends her vote or her rolls until the server has them.
import { all, one, write } from "../../../static/js/view/dom.js";
import { PhoneGame } from "./phone-game.js";
import { keepThroughReload } from "./reload.js";
import { ReconnectingSocket } from "./socket.js";

/** @type {Record<number, string>} as in sockets.py */
const REFUSALS = { 4001: "Allow cookies for this page, and reload it.", 4002: "The class is full." };

const root = one(document, ".nudgelab");
const [content, receipt, connection, missed] = ["content", "receipt", "connection", "missed"].map((name) =>
  one(root, `[data-${name}]`),
);
/**
 * The server's last message. `votes` holds her counted votes, by ballot.
 * @type {{ classId?: string, ballot: string, votes: Record<string, string>, question?: string, open?: boolean, lastVote?: string, isRight?: boolean }}
 */
let view = { ballot: "", votes: {} };
/** @type {{ classId?: string, ballot: string, question?: string, answer: string } | undefined} */
let pendingVote;
let markup = "";

/** @param {object} answer */
const send = (answer) => socket.send({ ballot: view.ballot, ...answer });
const game = new PhoneGame(one(root, "[data-game]"), (rolls) => send({ rolls }));

/** @type {(answer: string) => string} How a sentence names her answer. */
const named = (answer) =>
  /^[a-es]$/.test(answer) ? answer.toUpperCase() : `“${answer.length > 40 ? `${answer.slice(0, 40)}…` : answer}”`;

function receiptText() {
  if (pendingVote) return "Sending your vote…";
  const counted = view.votes[view.ballot];
  if (view.open && counted) return `✓ Your vote for ${named(counted)} counts. You may change it.`;
  if (view.open) return one(content, "form") ? "Type it, and press Send." : "Choose one. Nobody sees which.";
  if (!view.lastVote) return "";
  const opening = counted ? "You voted" : "Your last vote was";
  return `${opening} ${named(view.lastVote)}${view.isRight ? ", which is right" : ""}.`;
}

function showVote() {
  const chosen = pendingVote?.answer ?? view.votes[view.ballot];
  for (const input of content.querySelectorAll("[name=vote]")) input.checked = input.value === chosen;
  for (const field of content.querySelectorAll("[name=typed]")) field.defaultValue = chosen ?? "";
  for (const row of all(content, "[data-letter]")) row.classList.toggle("chosen", row.dataset.letter === view.lastVote);
  write(receipt, receiptText());
}

/** @param {boolean} isFirst Each vote ends as counted, or with a notice. Until then, a new connection sends it again. */
function followPendingVote(isFirst) {
  if (!pendingVote) return;
  const { classId, ballot, question, answer } = pendingVote;
  if (view.votes[ballot] !== answer) {
    if (ballot === view.ballot && view.open) {
      if (isFirst) send({ vote: answer });
      return;
    }
    const vote = `${question}: your vote for ${named(answer)}`;
    const fate = classId === view.classId ? "arrived too late to count" : "was not confirmed before that class ended";
    missed.hidden = false;
    write(missed, `${vote} ${fate}.`);
  }
  pendingVote = undefined;
}

/** @param {string} html Made by the package's own escaping templates. The focus tells a screen reader of it. */
function showContent(html) {
  content.innerHTML = html;
  if (markup) {
    one(content, "h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  markup = html;
}

/** @type {(next: any, isFirst: boolean) => void} */
function receive(next, isFirst) {
  if (view.classId && view.classId !== next.classId) return location.reload();
  if (next.ballot !== view.ballot) missed.hidden = true;
  view = next;
  write(connection, "");
  if (next.content && next.content !== markup) showContent(next.content);
  followPendingVote(isFirst);
  showVote();
  game.show(next, isFirst);
}

/** @param {string} answer */
function vote(answer) {
  pendingVote = { classId: view.classId, ballot: view.ballot, question: view.question, answer };
  send({ vote: answer });
  showVote();
}

content.addEventListener("change", (/** @type {any} */ { target }) => target.name === "vote" && vote(target.value));
content.addEventListener("submit", (/** @type {any} */ event) => {
  event.preventDefault();
  const typed = event.target.elements.typed.value.trim();
  if (typed) vote(typed);
});
pendingVote = keepThroughReload("nudgelab-vote", () => pendingVote);
root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
write(connection, "Connecting…");
const socket = new ReconnectingSocket(
  () => "phone",
  receive,
  (code) => write(connection, REFUSALS[code ?? 0] ?? "Reconnecting…"),
);
