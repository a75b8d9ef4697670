// Notices a server that has gone quiet, and reloads the page, whose address holds its state, once it answers again.

const TICK = 1500; // ms. Ticks are counted, not timed, so that a laptop's sleep is not taken for silence.
const PING_AFTER = 2;
const LOST_AFTER = 7;
const NEVER_OPENED_AFTER = 20;

/** The page itself is asked for, at an address that no cache has seen. */
async function pageWouldLoad() {
  const address = new URL(`?probe=${Math.random()}`, location.href);
  const answer = await fetch(address, { method: "HEAD", signal: AbortSignal.timeout(5000) }).catch(() => null);
  return answer?.ok;
}

/** @type {(connection: import("./connection.js").Connection, beforeReload: () => void) => void} */
export function keepConnected(connection, beforeReload) {
  let [silence, patience, polling] = [0, Infinity, false]; // However slowly the scripts load, that is not silence.
  // If a reloaded page cannot connect either, reloading again is no use until the server has been away.
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  let reloadMayHelp = navigation?.type !== "reload";
  connection.addEventListener("opening", () => {
    [silence, patience] = [0, NEVER_OPENED_AFTER];
  });
  connection.addEventListener("heard", () => {
    [silence, patience, reloadMayHelp] = [0, LOST_AFTER, true];
  });
  setInterval(() => {
    silence += 1;
    if (silence >= PING_AFTER) connection.send({ ping: 1 });
    if (silence >= patience) connection.markLost(true);
  }, TICK);

  connection.addEventListener("lost", async () => {
    if (polling) return;
    polling = true;
    while (connection.lost) {
      // The random wait keeps a whole class from coming back in the same instant.
      await new Promise((resolve) => setTimeout(resolve, 1000 + 2500 * Math.random()));
      if (!(await pageWouldLoad())) reloadMayHelp = true;
      else if (reloadMayHelp && connection.lost) {
        beforeReload();
        return location.reload();
      }
    }
    polling = false;
  });
}
