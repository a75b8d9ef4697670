// A student's phone: shows what the server sends, and sends her vote or her rolls until the server has them.
import { all, one, write } from "../../../static/js/view/dom.js";
import { PhoneGame } from "./phone-game.js";
import { ReconnectingSocket } from "./socket.js";

/** @type {Record<number, string>} as in sockets.py */
const REFUSALS = { 4001: "Allow cookies for this page, and reload it.", 4002: "The class is full." };

const root = one(document, ".nudgelab");
const [content, receipt, connection] = ["content", "receipt", "connection"].map((name) => one(root, `[data-${name}]`));
/** @type {{ classId?: string, ballot?: string, vote?: string | null }} the server's last word */
let view = {};
/** @type {string | undefined} a vote that the server has not confirmed */
let unsent;
let [markup, tooLate] = ["", false];

/** @param {object} answer */
const send = (answer) => socket.send({ ballot: view.ballot, ...answer });
const game = new PhoneGame(one(root, "[data-game]"), (rolls) => send({ rolls }));

function receiptText() {
  const letter = view.vote?.toUpperCase();
  if (one(content, "input")) {
    if (unsent) return "Sending your vote…";
    return letter ? `✓ Your vote for ${letter} counts. You may change it.` : "Choose one. Nobody sees which.";
  }
  if (tooLate) return `Voting closed before your last choice arrived.${letter ? ` You voted ${letter}.` : ""}`;
  if (!letter) return "";
  return `You voted ${letter}${one(content, `.right[data-letter=${view.vote}]`) ? ", which is right" : ""}.`;
}

function showVote() {
  for (const input of content.querySelectorAll("input")) input.checked = input.value === (unsent ?? view.vote);
  for (const row of all(content, "[data-letter]")) row.classList.toggle("chosen", row.dataset.letter === view.vote);
  write(receipt, receiptText());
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
  if (view.classId && view.classId !== next.classId) location.reload();
  if (next.ballot !== view.ballot) [unsent, tooLate] = [undefined, false];
  if (next.vote === unsent) unsent = undefined;
  view = next;
  write(connection, "");
  if (next.content && next.content !== markup) showContent(next.content);
  if (unsent && !one(content, "input")) [unsent, tooLate] = [undefined, true];
  if (unsent && isFirst) send({ vote: unsent });
  showVote();
  game.show(next, isFirst);
}

content.addEventListener("change", (/** @type {any} */ { target }) => {
  unsent = target.value;
  send({ vote: unsent });
  showVote();
});
root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
write(connection, "Connecting…");
const socket = new ReconnectingSocket("phone", receive, (code) =>
  write(connection, REFUSALS[code ?? 0] ?? "Reconnecting…"),
);
