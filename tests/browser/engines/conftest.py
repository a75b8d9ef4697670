"""Debian's Firefox and WebKit, each driven through its own protocol, since Playwright needs builds of its own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
from http.client import HTTPConnection

import pytest
from support.chromium import require
from support.servers import free_port, running


@contextlib.contextmanager
def firefox(profile):
    """Marionette takes WebDriver's commands, as JSON after its length and a colon."""
    require(program := shutil.which("firefox-esr") or shutil.which("firefox"), "firefox-esr")
    port = free_port()
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});\nuser_pref("ui.prefersReducedMotion", 1);')
    with (
        running([program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)], port),
        socket.create_connection(("127.0.0.1", port), timeout=120) as line,
        line.makefile("rb") as replies,
    ):

        def read():
            return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":")))))

        def command(name, **body):
            text = json.dumps([0, 0, f"WebDriver:{name}", body])
            line.sendall(f"{len(text)}:{text}".encode())
            _, _, error, result = read()
            assert not error, error
            return result and result.get("value")

        read()
        command("NewSession")
        command("SetTimeouts", script=100_000)
        yield command


@contextlib.contextmanager
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@contextlib.contextmanager
def webkit(profile):
    require(shutil.which("WebKitWebDriver") and shutil.which("Xvfb"), "WebKitWebDriver and Xvfb")
    port, paths = free_port(), {"Navigate": "url", "ExecuteScript": "execute/sync"}

    (profile / "gtk-3.0").mkdir()  # With no graphics card, animation would take most of the time.
    (profile / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    quiet = {"XDG_CONFIG_HOME": str(profile), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}

    def request(method, path, body=None):
        with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as line:
            line.request(method, path, body and json.dumps(body))
            value = json.load(reply := line.getresponse())["value"]
        assert reply.status == 200, value
        return value

    with (
        display() as screen,
        running(["WebKitWebDriver", f"--port={port}"], port, env=os.environ | quiet | {"DISPLAY": screen}),
    ):
        wishes = {"alwaysMatch": {"timeouts": {"script": 100_000}}}
        session = f"/session/{request('POST', '/session', {'capabilities': wishes})['sessionId']}"
        try:
            yield lambda name, **body: request("POST", f"{session}/{paths[name]}", body)
        finally:
            request("DELETE", session)


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request, tmp_path_factory):
    """Runs the WebDriver commands Navigate and ExecuteScript."""
    with request.param(tmp_path_factory.mktemp("profile")) as command:
        yield command
