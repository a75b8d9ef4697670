"""Servers on loopback, for the tests and the benchmarks."""

import contextlib
import functools
import http.server
import socket
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent
NUDGELAB = str(PROGRAMS / "nudgelab")


def wait_until(condition, patience=60):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    url: str
    output_file: Path

    @property
    def output(self):
        return self.output_file.read_text(encoding="utf-8", errors="replace")


@contextlib.contextmanager
def running(command, port, path="/", **options):
    """Run a command that listens on `port`, and stop it afterwards."""
    # Windows cannot delete the output while a worker that is still ending has it open.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (Path(folder) / "output").open("wb") as output,
    ):
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, **options)
        server = Server(process, port, f"http://127.0.0.1:{port}{path}", Path(output.name))
        try:
            wait_until(lambda: _listening(port) or process.poll() is not None)
            assert process.poll() is None, server.output
            yield server
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def nudgelab_server(*flags, port=None, program=NUDGELAB, **options):
    port = port or free_port()
    return running([program, "serve", "--no-browser", "--port", str(port), *flags], port, **options)


def panel_server(script, *flags, port=None, path=None, **options):
    port = port or free_port()
    command = [str(PROGRAMS / "panel"), "serve", str(script), "--address", "127.0.0.1", "--port", str(port)]
    command += ["--allow-websocket-origin", f"127.0.0.1:{port}", *flags]
    return running(command, port, path or f"/{Path(script).stem}", **options)


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    extensions_map: ClassVar = {".js": "text/javascript"}  # Windows' registry may say otherwise.

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def static_host(folder, handler=QuietFiles):
    """Serve a folder, and give its address."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def nudgelab(*arguments, **options):
    """Run the command to its end."""
    return subprocess.run([NUDGELAB, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
