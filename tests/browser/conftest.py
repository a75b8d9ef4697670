"""A real Chromium, and the three editions of the page. Any console error, or request to another host, fails a test."""

import os
from urllib.parse import urlsplit

import pytest
from filelock import FileLock
from support.chromium import CHROMIUM, chromium, require
from support.servers import nudgelab, nudgelab_server, static_host
from support.widget import COUNT_TIMERS, HOLD_BOKEH, Widget

# `either` runs a test on the served page, and in these files on more editions. With EVERY_EDITION=1 it uses all three.
EDITIONS = ("served", "exported", "site")
EDITIONS_IN = {"test_export.py": 2, "test_first_screen.py": 2}
_JOB_GIVEN_UP = "'url': 'blob:"  # The site's worker finds that out by a request that fails, which Chromium logs.
# A page may still be fetching ahead when its test stops the host.
_HOST_HAS_STOPPED = ("ERR_CONNECTION_RE", "ERR_EMPTY_RESPONSE", "ERR_CONTENT_LENGTH_MISMATCH", "ERR_INCOMPLETE_CHUNKED")


@pytest.fixture(scope="session")
def browser():
    require(CHROMIUM, "chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def served():
    with nudgelab_server() as server:
        yield server.url
        assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="session")
def export_once(tmp_path_factory):
    """Runs `nudgelab export` with these flags before a path, once for all of xdist's workers."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own

    def export_once(name, *flags):
        (path := shared / name).parent.mkdir(parents=True, exist_ok=True)
        with FileLock(shared / f"{path.name}.lock"):
            if not path.exists():
                result = nudgelab("export", *flags, path)
                assert result.returncode == 0, result.stderr
        return path

    return export_once


@pytest.fixture(scope="session")
def export_file(export_once):
    return export_once("export/lesson.html")


@pytest.fixture(scope="session")
def exported(export_file):
    return export_file.as_uri()


@pytest.fixture(scope="session")
def site_folder(export_once):
    return export_once("host/my course/lab", "--site")


@pytest.fixture(scope="session")
def site(site_folder):
    """On a plain static host, under a sub-path."""
    with static_host(site_folder.parents[1]) as host:
        yield f"{host}my%20course/lab/"


def pytest_generate_tests(metafunc):
    if "either" in metafunc.fixturenames:
        count = 3 if os.environ.get("EVERY_EDITION") else EDITIONS_IN.get(metafunc.definition.path.name, 1)
        metafunc.parametrize("either", EDITIONS[:count], indirect=True)


@pytest.fixture
def either(request):
    """The address of each edition in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_page(browser, request):
    """Opens an address as a new visitor, waits for its numbers, and gives a Widget."""
    contexts, problems = [], []

    def open_page(url, *, width=1280, expect_errors=(), settle=True, **options):
        options = {"viewport": {"width": width, "height": 800}, "offline": url.startswith("file:")} | options
        options.setdefault("reduced_motion", "reduce")  # Animating in software would slow every test.
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(20_000)
        context.add_init_script(COUNT_TIMERS)
        if request.node.get_closest_marker("plots_on_demand") and not request.node.get_closest_marker("plots"):
            context.add_init_script(HOLD_BOKEH)
        page = context.new_page()

        def note(problem):
            if not any(expected in problem for expected in (*expect_errors, _JOB_GIVEN_UP, *_HOST_HAS_STOPPED)):
                problems.append(problem)

        def check_host(sent):
            if sent.url.startswith("http") and urlsplit(sent.url).hostname not in ("127.0.0.1", "localhost"):
                problems.append(f"asked another host for {sent.url}")

        page.on("console", lambda message: message.type == "error" and note(f"{message.text} {message.location}"))
        page.on("pageerror", lambda error: note(f"{error} {error.stack}"))
        context.on("request", check_host)
        page.goto(url)
        return Widget(page).settled() if settle else Widget(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
