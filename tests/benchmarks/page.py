"""From a real key press or click until readout and plot are painted, beside a stock Panel page in the same run.

Every action is a first visit to its setting, on a page with an empty cache.
"""

import contextlib
import itertools
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil
from support.chromium import chromium
from support.servers import ROOT, nudgelab, nudgelab_server, panel_server
from support.widget import Widget

from .bare import bare_page
from .compressing_host import compressing_host
from .delay import delayed

HERE = Path(__file__).parent
PAUSE_MS = 300  # between actions
VISITS = 3
PHONE_SLOWDOWN = 4
UNUSED_SEEDS = itertools.count(1000)
SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 0.75e6 / 8}
LOADS = ("numbers, scene and slider", "plots")


class Visit:
    """One visitor, whose timings are added to `times`."""

    def __init__(self, browser, url, times, network=None, slowdown=1):
        self.context, self.times = browser.new_context(viewport={"width": 1280, "height": 800}), times
        self.page = self.context.new_page()
        self.widget = Widget(self.page)
        self.page.add_init_script(path=HERE / "stopwatch.js")
        session = self.context.new_cdp_session(self.page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        if network:
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", network)
        self.page.wait_for_timeout(PAUSE_MS)
        self.page.goto(url, wait_until="commit")
        plots = self.page.evaluate("loadTime")
        times[LOADS[0]].append(self.page.evaluate("window.nudgelab ? firstScreenTime : loadTime"))
        times[LOADS[1]].append(plots)
        self.page.wait_for_timeout(0 if network else 1000 * slowdown**0.5)

    def time(self, name, control, key=None, *, repeats=1, text=True, canvases=1):
        for _ in range(repeats):
            control.scroll_into_view_if_needed()
            control.focus() if key else control.hover()
            self.page.wait_for_timeout(PAUSE_MS)
            self.page.evaluate("armStopwatch", {"text": text, "canvases": canvases})
            self.page.keyboard.press(key) if key else (self.page.mouse.down(), self.page.mouse.up())
            self.times[name].append(self.page.evaluate("actionTime"))


def use_yardstick(visit):
    visit.time("noise, one step", visit.page.get_by_role("slider"), "ArrowRight", repeats=8)


def use_first_screen(visit):
    control = visit.widget.control
    visit.time("noise, one step", control("slider", "noise"), "ArrowRight", repeats=8)
    visit.time("steps watched", control("slider", "watched"), "ArrowRight", repeats=3)
    visit.time("steps watched, a jump", control("slider", "watched"), "End")
    visit.time("operator or coin", control("radio", "coin"))
    visit.time("log range", control("slider", "range"), "ArrowRight", repeats=2)
    visit.time("spend 4 more nudges", control("button", "Spend 4"), repeats=3)
    visit.time("log range, a jump", control("slider", "range"), "Home")


def use_sections(visit):
    page, control, fits = visit.page, visit.widget.control, visit.page.url.startswith("http")

    @contextlib.contextmanager
    def section(name, timed_as):
        visit.time(timed_as, summary := page.locator(f"[data-section={name}] > summary"), text=name != "play")
        yield
        summary.click()

    visit.time("reveal the wind", control("checkbox", "Reveal the wind"), text=False)
    with section("maths", "open the maths"):
        pass
    with section("replay", "open the replay"):
        visit.time("next episode", control("button", "Higher ball number"), repeats=2)
    if fits:
        with section("adjust", "open the adjustments"):
            for name in ("belief", "wind", "later velocity"):
                visit.time("adjust for a variable", page.get_by_role("button", name=name, exact=True), "Enter")
        with section("worlds", "open other worlds"):
            visit.time("a new world", control("slider", "Friction"), "ArrowRight", repeats=4)
        with section("play", "open the operator's game"):
            for _ in range(3):
                page.wait_for_timeout(4000)  # Until the next ball waits, a press only brings it on.
                visit.time("nudge a ball", page.get_by_role("button", name="Nudge", exact=True))
        with section("data", "open more data"):
            visit.time("another seed", control("spinbutton", "seed"), "ArrowDown")
            visit.time("200,000 episodes, with the bootstrap", control("button", "200,000"))
            visit.widget.press("1,000")
        with section("own", "open your own nudges"):
            visit.time("place a nudge", control("button", "Place this"), repeats=3, text=False)
            visit.time("place the fourth, and refit", control("button", "Place this"))
        with section("study", "the study"):
            pass
        with section("question", "open the question"):
            visit.time("move the question", control("slider", "care about"), "ArrowLeft")
    visit.time("start the tour", control("link", "Guided tour"))
    visit.time("reveal a step's answer", page.locator("[data-action=respond][data-letter=a]"))
    visit.time("next step", page.locator("a[data-to='step=2']").first)
    visit.widget.press("Step 1: What the log says", "link")
    visit.widget.control("combobox", "Choose a tour").select_option("world-models")
    visit.widget.settled()
    visit.time("a lecture's step on trusting a model", page.locator("a[data-to='step=7']"))
    visit.time("a lecture's step on the exam", page.locator("a[data-to='step=10']"))
    visit.time("open the experiments", page.locator("header a", has_text="Which experiment"), canvases=0)
    visit.time("next case", control("button", "Next case"), canvases=0)
    visit.time("choose an experiment", page.locator("[data-action=choose][data-letter=b]"), canvases=0)


def use_sections_unannounced(visit):
    """The page hears of no pointer or focus before the action, and so fetches nothing for it, as after a quick tap."""
    visit.page.evaluate(
        "for (const type of ['pointerover', 'focusin']) addEventListener(type, (e) => e.stopPropagation(), true)"
    )
    use_sections(visit)


def measure(browser, editions, network=None, slowdown=1):
    """Median times by edition and action. Editions take turns, so that a noisy spell falls on all alike."""
    times = {name: defaultdict(list) for name in editions}
    for _, (name, (url, use)) in itertools.product(range(VISITS), editions.items()):
        visit = Visit(browser, url.format(seed=2 * next(UNUSED_SEEDS)), times[name], network, slowdown)
        use(visit)
        visit.context.close()
    return {name: {action: statistics.median(each) for action, each in of.items()} for name, of in times.items()}


def print_table(title, medians):
    """As ratios to the yardstick if it was timed, and otherwise in seconds."""
    stock = medians.pop("yardstick", None)
    units = {"S": stock["noise, one step"], "L": stock["plots"]} if stock else {"s": 1000}

    def cell(action, times):
        unit = "s" if not stock else "L" if action in LOADS else "S"
        return f"{times[action] / units[unit]:.2f} {unit}" if action in times else ""

    print(f"{title}: {', '.join(f'{unit} = {ms:.0f} ms' for unit, ms in units.items())}\n")
    print(f"| action | {' | '.join(medians)} |\n" + "|---" * (1 + len(medians)) + "|")
    for action in max(medians.values(), key=len):
        print(f"| {action} | {' | '.join(cell(action, times) for times in medians.values())} |")
    print(flush=True)


def print_animation_cost(browser, url):
    """The processor time of all the browser's processes, drawing in software."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    processes = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
    for state, prepare in {"playing": lambda: None, "paused": lambda: Widget(page).press("Pause")}.items():
        prepare()
        page.wait_for_timeout(3000)
        before, start = sum(sum(each.cpu_times()[:2]) for each in processes), time.monotonic()
        page.wait_for_timeout(8000)
        used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
        print(f"The Courtyard {state}: {100 * used / (time.monotonic() - start):.1f} % of a core", flush=True)
    page.close()


def main():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        nudgelab("export", file := folder / "lesson.html", check=True)
        nudgelab("export", "--site", folder / "site", check=True)
        bare_page(folder)
        stock = stack.enter_context(panel_server(HERE / "yardstick.py"))
        server, browser = stack.enter_context(nudgelab_server()), stack.enter_context(chromium())
        panel_app = stack.enter_context(panel_server(ROOT / "app"))
        host = stack.enter_context(compressing_host(folder))
        far = f"http://127.0.0.1:{stack.enter_context(delayed(server.port, 0.1))}/"
        yardstick, unused = {"yardstick": (stock.url, use_yardstick)}, server.url + "?seed={seed}"
        hosted = {"served": server.url, "file": f"{host}lesson.html", "site": f"{host}site/index.html"}
        bare = {"bare page": (f"{host}bare.html", lambda visit: None)}
        addresses = hosted | {"served, unused seed": unused, "served, +100 ms": far, "panel serve app": panel_app.url}
        sections = {
            "served": (unused, use_sections),
            "served, unannounced": (unused, use_sections_unannounced),
            "file": (file.as_uri(), use_sections),
            "site": (hosted["site"] + "?seed={seed}", use_sections),
            "panel serve app": (panel_app.url + "?seed={seed}", use_sections),
        }

        for url in stock.url, panel_app.url:  # Their servers warm up.
            Visit(browser, url, defaultdict(list)).context.close()
        first_screen = {name: (url, use_first_screen) for name, url in addresses.items()}
        print_table("The first screen", measure(browser, yardstick | first_screen | bare))
        on_a_phone = {name: first_screen[name] for name in ("served", "site")}
        print_table("The processor slowed", measure(browser, yardstick | on_a_phone | bare, slowdown=PHONE_SLOWDOWN))
        loads = {name: (url, lambda visit: None) for name, url in hosted.items()}
        print_table("At 1.6 Mbit/s, with a round trip of 150 ms", measure(browser, loads | bare, SLOW_NETWORK))
        print_animation_cost(browser, f"{file.as_uri()}?view=log")
        print_table("The sections, at an unused seed", measure(browser, yardstick | sections))
