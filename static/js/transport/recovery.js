// Notices a server that has gone quiet, and reloads the page, whose address holds its state, once it answers again.

const TICK = 1500; // ms. Ticks are counted, not timed, so that a laptop's sleep is not taken for silence.
const PING_AFTER = 2;
const LOST_AFTER = 7;
const NEVER_OPENED_AFTER = 20;

/** @type {(connection: import("./connection.js").Connection, probeAddress: string, beforeReload: () => void) => void} */
export function keepConnected(connection, probeAddress, beforeReload) {
  let [silence, everHeard, polling] = [0, false, false];
  connection.addEventListener("heard", () => {
    [silence, everHeard] = [0, true];
  });
  setInterval(() => {
    silence += 1;
    if (silence >= PING_AFTER) connection.send({ ping: 1 });
    if (silence >= (everHeard ? LOST_AFTER : NEVER_OPENED_AFTER)) connection.markLost(true);
  }, TICK);

  connection.addEventListener("lost", async () => {
    if (polling) return;
    polling = true;
    while (connection.lost) {
      // The random wait keeps a whole class from coming back in the same instant.
      await new Promise((resolve) => setTimeout(resolve, 1000 + 2500 * Math.random()));
      /** @type {RequestInit} */
      const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(5000) };
      const answer = await fetch(probeAddress, options).catch(() => null);
      if (answer?.ok && connection.lost) {
        beforeReload();
        return location.reload();
      }
    }
    polling = false;
  });
}
