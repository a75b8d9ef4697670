// Fetches a file, a block or a script, and says in a student's words why one cannot be had.

const LONGEST_SILENCE = 20_000; // ms

/** Its message is for a student. One that is `passing` is tried again by itself. */
export class Failure extends Error {
  /** @param {string} message */
  constructor(message, passing = false) {
    super(message);
    this.passing = passing;
  }
}

/** The page names a file that its host does not have, so the host may have a newer page. */
export class MissingFile extends Failure {
  constructor() {
    super("A file of this page is missing. Reload the page, and tell your teacher if that does not help.");
  }
}

export const WRONG_TYPE =
  "This site’s host does not send .js files as JavaScript, so the simulator cannot start. Tell your teacher.";

/** @type {(error: unknown) => Failure} */
export function explain(error) {
  if (error instanceof Failure) return error;
  if (location.protocol === "file:") return new Failure("These settings work only once the folder is on a web host.");
  if (self.origin === "null")
    return new Failure("This frame may not load the page’s files. Open the page in a tab of its own.");
  return new Failure("Part of this page could not be loaded. Check your connection.", true);
}

/** @type {(address: string, options?: RequestInit, onBytes?: (bytes: Uint8Array) => void) => Promise<Blob>} */
export async function download(address, options = {}, onBytes = () => {}) {
  const request = new AbortController();
  options.signal?.addEventListener("abort", () => request.abort());
  let timer = 0;
  const waitAgain = () => {
    clearTimeout(timer);
    timer = setTimeout(() => request.abort(), LONGEST_SILENCE);
  };
  waitAgain();
  try {
    const response = await fetch(address, { ...options, signal: request.signal });
    if (response.status === 404) throw new MissingFile();
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const reader = response.body.getReader();
    /** @type {BlobPart[]} */
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      waitAgain();
      pieces.push(piece.value);
      onBytes(piece.value);
    }
    return new Blob(pieces, { type: response.headers.get("Content-Type") ?? "" });
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(result: Result) => string | undefined} Gives nothing for a job that was declined or abandoned. */
export function blockIn({ block, error, passing }) {
  if (error) throw new Failure(error, passing);
  return block;
}

/**
 * From a server or a static host. A server sends lines of progress before a slow block, and JSON in place of one that
 * it cannot or will not make (app/server/handlers.py).
 * @type {(address: string, request: BlockRequest) => Promise<string | undefined>}
 */
export async function downloadBlock(address, { signal, isAhead, isRetry, waited, onProgress }) {
  const decoder = new TextDecoder();
  let lastLine = "";
  /** @param {Uint8Array} bytes */
  const read = (bytes) => {
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = lastLine + lines[0];
    lastLine = lines.pop() ?? "";
    if (Number(lines.at(-1))) onProgress(Number(lines.at(-1)));
  };
  // A header of our own would need the host's leave in a sandboxed frame, whose origin is not the page's.
  /** @type {Record<string, string>} */
  const urgency = isAhead ? { "Nudgelab-Ahead": "1" } : { "Nudgelab-Waited": waited.toFixed(1) };
  const headers = self.origin === "null" ? undefined : urgency;
  await download(address, { signal, headers, cache: isRetry ? "reload" : "default" }, read);
  if (!lastLine) throw new Error("Something else, such as a network's sign-in page, came in its place.");
  return lastLine.startsWith("{") ? blockIn(JSON.parse(lastLine)) : lastLine;
}

/**
 * For a script that would not load. Browsers refuse one that its host sends as another type, such as text/plain,
 * so this gives a copy with the right type.
 * @type {(address: string) => Promise<Blob>}
 */
export async function copyOfScript(address) {
  const script = await download(address, { cache: "reload" });
  if (script.type.includes("html")) throw new Error(`${address} came as a page.`);
  return new Blob([script], { type: "text/javascript" });
}
