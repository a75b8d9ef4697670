"""A real Chromium, a served page and an exported file. Any console error, or request to another host, fails a test."""

import os
from urllib.parse import urlsplit

import pytest
from support.chromium import CHROMIUM, chromium
from support.servers import nudgelab, nudgelab_server
from support.widget import Widget


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("browser tests need chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def served():
    with nudgelab_server() as server:
        yield server.url
        assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="session")
def export_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "lesson.html"
    result = nudgelab("export", path)
    assert result.returncode == 0, result.stderr
    return path


@pytest.fixture(scope="session")
def exported(export_file):
    return export_file.as_uri()


@pytest.fixture(params=["served", "exported"])
def either(request):
    """The address of the served page, and then of the exported file."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_page(browser):
    """Opens an address as a new visitor, waits for its figures, and gives a Widget."""
    contexts, problems = [], []

    def open_page(url, *, width=1280, expect_errors=(), settle=True, **options):
        options = {"viewport": {"width": width, "height": 800}, "offline": url.startswith("file:")} | options
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(20_000)
        page = context.new_page()

        def note(problem):
            if not any(expected in problem for expected in expect_errors):
                problems.append(problem)

        def check_host(request):
            if request.url.startswith("http") and urlsplit(request.url).hostname not in ("127.0.0.1", "localhost"):
                problems.append(f"asked another host for {request.url}")

        page.on("console", lambda message: message.type == "error" and note(f"{message.text} {message.location}"))
        page.on("pageerror", lambda error: note(f"{error} {error.stack}"))
        page.on("request", check_host)
        page.goto(url)
        return Widget(page).settled() if settle else Widget(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
