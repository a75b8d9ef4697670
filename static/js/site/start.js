// Starts a static site. Its blocks come from files where they are ready-made, and otherwise from Python in a worker.
import { startPage } from "../page/page.js";
import { whenArrived } from "../page/scripts.js";
import { downloadBlock } from "../transport/download.js";
import { one } from "../view/dom.js";
import { Python } from "./python.js";

/** @type {Promise<SiteContents>} */
const contents = whenArrived("contents").then(JSON.parse);
/** @type {Python | undefined} */
let python;

one(document, "[data-on-disk]").hidden = location.protocol !== "file:";
startPage(async (key, request) => {
  const site = await contents;
  if (location.protocol === "file:") throw new Error("A page on a disk may fetch nothing.");
  if (key in site.blocks) return downloadBlock(site.blocks[key], request);
  python ??= new Python(site, one(document, "[data-loading]"));
  return python.make(key, request);
});
