// What comes later in the page than its script, and BokehJS, which loads once the first screen has been painted.
import { copyOfScript } from "../transport/download.js";

const POLL_INTERVAL = 50; // ms

/** @type {(id: string) => string | undefined} A file may still be arriving. An element is whole once it ends in a newline. */
export function arrived(id) {
  const text = document.getElementById(id)?.textContent;
  return text?.endsWith("\n") ? text : undefined;
}

/** @type {(id: string) => Promise<string>} */
export async function whenArrived(id) {
  while (!arrived(id) && document.readyState === "loading") {
    await new Promise((resolve) => {
      setTimeout(resolve, POLL_INTERVAL);
      document.addEventListener("readystatechange", resolve, { once: true });
    });
  }
  const text = arrived(id);
  if (!text) throw new Error("The page was cut short.");
  return text;
}

/** @param {string} textContent */
export const runScript = (textContent) =>
  document.head.append(Object.assign(document.createElement("script"), { textContent }));

/** @param {string} src */
export async function loadScript(src) {
  const hasLoaded = await new Promise((resolve) => {
    const options = { src, onload: () => resolve(true), onerror: () => resolve(false) };
    document.head.append(Object.assign(document.createElement("script"), options));
  });
  if (!hasLoaded) runScript(await (await copyOfScript(src)).text());
}
