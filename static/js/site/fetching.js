// Fetches a file of the site, and says in a student's words why one cannot be had.

const LONGEST_SILENCE = 30_000; // ms

export class Failure extends Error {}

export const WRONG_TYPE =
  "This site’s host does not send .js files as JavaScript, so the simulator cannot start. Tell your teacher.";

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof Failure) return error.message;
  if (location.protocol === "file:") return "These settings work only once the folder is on a web host.";
  if (self.origin === "null") return "This frame may not load the page’s files. Open the page in a tab of its own.";
  return "Part of this page could not be loaded. Check your connection.";
}

/** @type {(address: string, onBytes?: (count: number) => void) => Promise<Blob>} */
export async function download(address, onBytes = () => {}) {
  const stalled = new AbortController();
  let timer = 0;
  const waitAgain = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), LONGEST_SILENCE);
  };
  waitAgain();
  try {
    const response = await fetch(address, { signal: stalled.signal });
    if (response.status === 404)
      throw new Failure(
        "A file of this page is missing. Reload the page, and tell your teacher if that does not help.",
      );
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const [reader, pieces] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      waitAgain();
      pieces.push(piece.value);
      onBytes(piece.value.length);
    }
    return new Blob(pieces, { type: response.headers.get("Content-Type") ?? "" });
  } finally {
    clearTimeout(timer);
  }
}

/**
 * For a script that would not load. Browsers refuse one that its host sends as another type, such as text/plain,
 * so this gives the address of a copy with the right type. It throws if the type was not the cause.
 * @type {(address: string) => Promise<string>}
 */
export async function copyAsJavaScript(address) {
  const script = await download(address);
  if (/javascript|html/.test(script.type)) throw new Error(`${address} came as ${script.type}, and did not load.`);
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}
