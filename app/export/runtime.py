"""The Python that a site's worker loads: Pyodide, the libraries and this package, trimmed and compiled beforehand."""

import hashlib
import io
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from ... import sim
from ..render.assets import STATIC
from .packages import NODE, PYODIDE, WHEELS, cache_folder, fetched, keep, run_program

Files = dict[str, bytes]

_APP = Path(__file__).parents[1]
_LICENCES = Path(__file__).with_name("licences")
_UNUSED_IN_STDLIB = re.compile(
    r"(_pyrepl|unittest|xml|xmlrpc|wsgiref|http|tomllib|sqlite3|multiprocessing/dummy)/"
    r"|encodings/(cp(?!437)|mac_|iso|euc|koi|shift|big5|gb)"
    r"|(pdb|bdb|doctest|pickletools|mailbox|imaplib|smtplib|ftplib|poplib|plistlib|optparse|pstats|trace|_pydecimal)\.py"
)
_UNUSED_IN_WHEELS = re.compile(r"/tests/|_tests\.|-linux-|^numpy/(f2py|fft|testing|_pyinstaller)/|\.dist-info/")
_UNUSED_IN_APP = re.compile(r"(classroom|cli|live|llm|scores|server|workers)/")


def _members(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Undated, so that the same files give the same bytes. Uncompressed, as a browser inflates faster than Python."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def _compiled(files: Files, pyodide: Files) -> bytes:
    """A deflated zip in which each module is bytecode. Only Pyodide's own Python can write that, so Node runs it."""
    source, script = zipped(files), (STATIC / "js/site/compile.js").read_bytes()
    cached = cache_folder() / f"compiled-{hashlib.sha256(source + script + PYODIDE.sha256.encode()).hexdigest()[:32]}"
    try:
        zlib.decompress(packed := cached.read_bytes())
    except (FileNotFoundError, zlib.error):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for file, content in (pyodide | {"compile.mjs": script, "source.zip": source}).items():
                (folder / file).write_bytes(content)
            run_program("compile the site's Python", NODE, folder / "compile.mjs")
            keep(cached, packed := zlib.compress((folder / "compiled.zip").read_bytes()))
    return packed


def _own_files() -> Files:
    folders = {"sim": Path(sim.__file__).parent, "app": _APP, "static": STATIC}
    return {
        f"nudgelab/{name}/{inside}": path.read_bytes()
        for name, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in (".py", ".html") and not _UNUSED_IN_APP.match(inside := path.relative_to(folder).as_posix())
    }


def _licences(libraries: Files) -> Files:
    texts = {path.name: path.read_bytes() for path in _LICENCES.glob("*.txt")}
    versions = [f"{each.name} {each.version}\n" for each in (PYODIDE, *WHEELS)]
    texts["README.txt"] += "".join([*versions, f"bokeh {metadata.version('bokeh')}\n"]).encode()
    texts["bokeh.txt"] = next(p for p in metadata.files("bokeh") or () if p.match("licenses/LICENSE*")).read_binary()
    for name, text in libraries.items():
        if found := re.match(r"(\w+)-[^/]+\.dist-info/(?:licenses/|LICENSE)", name):
            texts[f"{found[1]}.txt"] = texts.get(f"{found[1]}.txt", b"") + f"{name}\n\n".encode() + text + b"\n\n"
    return texts


def runtime() -> tuple[Files, Files]:
    """What the worker loads, and the licences. Each .bin is deflated here, since a host may compress nothing."""
    with tarfile.open(fileobj=io.BytesIO(fetched(PYODIDE))) as archive:
        pyodide = {Path(each.name).name: file.read() for each in archive if (file := archive.extractfile(each))}
    wheels = {name: content for wheel in WHEELS for name, content in _members(fetched(wheel)).items()}
    stdlib = {
        n: content for n, content in _members(pyodide["python_stdlib.zip"]).items() if not _UNUSED_IN_STDLIB.match(n)
    }
    libraries = {
        n: each for n, each in wheels.items() if n.endswith((".py", ".so")) and not _UNUSED_IN_WHEELS.search(n)
    }
    files = {  # Many hosts give .mjs and .wasm a type that browsers refuse.
        "pyodide.js": pyodide["pyodide.mjs"],
        "emscripten.js": pyodide["pyodide.asm.mjs"],
        "wasm.bin": zlib.compress(pyodide["pyodide.asm.wasm"]),
        "lock.bin": zlib.compress(pyodide["pyodide-lock.json"]),
        "stdlib.bin": _compiled(stdlib, pyodide),
        "libraries.bin": _compiled(libraries, pyodide),
        "lesson.bin": _compiled(_own_files(), pyodide),
    }
    return files, _licences(wheels)
