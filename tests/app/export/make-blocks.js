// Node runs this beside the site's Python. For each key in keys.json, it writes the line that the worker would answer.
import { appendFileSync, readFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const read = (name) => new Uint8Array(readFileSync(name));
const python = await loadPyodide();
for (const name of ["libraries.zip", "lesson.zip"]) python.unpackArchive(read(name), "zip");
const make = python.pyimport("nudgelab.app.export.in_browser").block_maker(python.toPy(read("options.pickle")));
for (const key of JSON.parse(readFileSync("keys.json", "utf8")))
  appendFileSync("made.jsonl", `${make(key, () => true, false)}\n`);
