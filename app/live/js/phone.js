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
 * @type {{ classId?: string, ballot: string, votes: Record<string, string>, question?: string, open?: boolean, lastVote?: string }}
 */
let view = { ballot: "", votes: {} };
/** @type {{ classId?: string, ballot: string, question?: string, letter: string } | undefined} */
let pendingVote;
let markup = "";

/** @param {object} answer */
const send = (answer) => socket.send({ ballot: view.ballot, ...answer });
const game = new PhoneGame(one(root, "[data-game]"), (rolls) => send({ rolls }));

function receiptText() {
  if (pendingVote) return "Sending your vote…";
  const counted = view.votes[view.ballot];
  if (view.open) {
    return counted
      ? `✓ Your vote for ${counted.toUpperCase()} counts. You may change it.`
      : "Choose one. Nobody sees which.";
  }
  if (!view.lastVote) return "";
  const isRight = one(content, `.right[data-letter=${view.lastVote}]`);
  const opening = counted ? "You voted" : "Your last vote was";
  return `${opening} ${view.lastVote.toUpperCase()}${isRight ? ", which is right" : ""}.`;
}

function showVote() {
  const chosen = pendingVote?.letter ?? view.votes[view.ballot];
  for (const input of content.querySelectorAll("input")) input.checked = input.value === chosen;
  for (const row of all(content, "[data-letter]")) row.classList.toggle("chosen", row.dataset.letter === view.lastVote);
  write(receipt, receiptText());
}

/** @param {boolean} isFirst Each vote ends as counted, or with a notice. Until then, a new connection sends it again. */
function followPendingVote(isFirst) {
  if (!pendingVote) return;
  const { classId, ballot, question, letter } = pendingVote;
  if (view.votes[ballot] !== letter) {
    if (ballot === view.ballot && view.open) {
      if (isFirst) send({ vote: letter });
      return;
    }
    const vote = `${question}: your vote for ${letter.toUpperCase()}`;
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

content.addEventListener("change", (/** @type {any} */ { target }) => {
  pendingVote = { classId: view.classId, ballot: view.ballot, question: view.question, letter: target.value };
  send({ vote: target.value });
  showVote();
});
pendingVote = keepThroughReload("nudgelab-vote", () => pendingVote);
root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
write(connection, "Connecting…");
const socket = new ReconnectingSocket(
  () => "phone",
  receive,
  (code) => write(connection, REFUSALS[code ?? 0] ?? "Reconnecting…"),
);
