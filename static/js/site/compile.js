// @ts-nocheck Node runs this beside a copy of Pyodide (see app/export/runtime.py). No browser does.
// It turns source.zip into compiled.zip, so that no student's browser has to compile a module.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide();
python.FS.writeFile("source.zip", readFileSync(new URL("source.zip", import.meta.url)));
python.runPython(`
import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

with ZipFile("source.zip") as source, ZipFile("compiled.zip", "w") as compiled:
    for name in source.namelist():
        content = source.read(name)
        if name.endswith(".py"):
            code = compile(content, name, "exec", dont_inherit=True)
            name, content = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        compiled.writestr(ZipInfo(name), content)
`);
writeFileSync(new URL("compiled.zip", import.meta.url), python.FS.readFile("compiled.zip"));
