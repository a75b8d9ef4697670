// The web worker in which Python makes blocks (app/export/in_browser.py). python.js is the other end.
import { copyOfScript, download, explain, Failure, MissingFile, WRONG_TYPE } from "../transport/download.js";

const TOO_OLD =
  "This browser cannot run the simulator that these settings need. It takes Safari or iOS 16.4, Chrome or Edge 112, " +
  "or Firefox 121, with WebAssembly switched on. The lesson’s own settings still work.";
const CRASHED = "The simulator stopped, perhaps for lack of memory. Close other tabs, or try a shorter log.";

/** @type {(news: WorkerNews) => void} */
const tell = (news) => postMessage(news);

/** @type {(key: string, keepGoing: (progress: number) => boolean, isAhead: boolean) => string} */
let make;

/** @param {unknown} error */
function crash(error) {
  console.error(error);
  tell({ failure: error instanceof WebAssembly.CompileError ? TOO_OLD : CRASHED });
}

/** @param {string} address */
async function loadModule(address) {
  try {
    return await import(address);
  } catch {
    const copy = URL.createObjectURL(await copyOfScript(address));
    return import(copy).catch(() => Promise.reject(new Failure(WRONG_TYPE)));
  }
}

/** @type {(files: PythonFiles) => Promise<Record<string, any>>} Each file, as a module or as inflated bytes. */
async function load(files) {
  const total = Object.values(files).reduce((sum, { size }) => sum + size, 0);
  let loaded = 0;
  const share = () => Math.floor((50 * loaded) / total) / 50;
  const count = (/** @type {number} */ bytes) => {
    const before = share();
    loaded += bytes;
    if (share() > before) tell({ progress: share() });
  };
  const entries = Object.entries(files).map(async ([name, { address, size }]) => {
    if (name.endsWith(".js")) return [name, await loadModule(address).finally(() => count(size))];
    const inflated = (await download(address, {}, (bytes) => count(bytes.length)))
      .stream()
      .pipeThrough(new DecompressionStream("deflate"));
    return [name, await new Response(inflated).arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {Record<string, any>} files */
async function start(files) {
  // Pyodide fetches two files by itself, and would wait for ever if its WebAssembly failed to start.
  self.fetch = async (address) => new Response(String(address).endsWith(".wasm") ? null : files["stdlib.bin"]);
  WebAssembly.instantiateStreaming = (_, imports) => {
    const started = WebAssembly.instantiate(/** @type {ArrayBuffer} */ (files["wasm.bin"]), imports);
    started.catch(crash);
    return started;
  };
  const python = await files["pyodide.js"].loadPyodide({
    indexURL: `${self.origin}/`,
    createPyodideModule: files["emscripten.js"].default,
    lockFileContents: JSON.parse(new TextDecoder().decode(files["lock.bin"])),
    stderr: console.error,
  });
  for (const name of ["libraries.bin", "lesson.bin"]) python.unpackArchive(files[name], "zip");
  const options = python.toPy(new Uint8Array(files["options.bin"]));
  make = python.pyimport("nudgelab.app.export.in_browser").block_maker(options);
  tell({});
}

/**
 * A busy worker hears no messages, and a static host allows no shared memory. But it can look up an object URL,
 * which the page revokes when it no longer wants the job.
 * @param {string} token
 */
function isStillWanted(token) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", token, false);
    request.send();
  } catch {
    return false;
  }
  return request.status === 200;
}

addEventListener("message", ({ data: { files, key, token, isAhead } }) => {
  if (files) {
    const loading = self.WebAssembly ? load(files) : Promise.reject(new Failure(TOO_OLD));
    loading.then(
      (loaded) => start(loaded).catch(crash),
      (error) => {
        const { message, passing } = explain(error);
        tell({ failure: message, passing, isMissing: error instanceof MissingFile });
      },
    );
    return;
  }
  const keepGoing = (/** @type {number} */ progress) => {
    tell({ progress });
    return !token || isStillWanted(token);
  };
  try {
    tell({ result: JSON.parse(make(key, keepGoing, isAhead)) });
  } catch (error) {
    crash(error);
  }
});
