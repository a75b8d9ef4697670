"""From a real key press or click until readout and plot are painted, beside a stock Panel page in the same run.

Every action is a first visit to its setting, on a page with an empty cache.
"""

import contextlib
import itertools
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from support.chromium import chromium
from support.servers import ROOT, nudgelab, nudgelab_server, panel_server
from support.widget import Widget

from .delay import delayed

HERE = Path(__file__).parent
BASELINE = ROOT.parent / "shared/baseline/bare_panel.py"  # the page that the targets were set against
PAUSE_MS = 300  # between actions
VISITS = 5
UNUSED_SEEDS = itertools.count(1000)


class Visit:
    """One visitor, whose timings are added to `times`."""

    def __init__(self, browser, url, times, slowdown):
        self.context, self.times = browser.new_context(viewport={"width": 1280, "height": 800}), times
        self.page = self.context.new_page()
        self.widget = Widget(self.page)
        self.page.add_init_script(path=HERE / "stopwatch.js")
        self.context.new_cdp_session(self.page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        self.page.wait_for_timeout(PAUSE_MS)
        self.page.goto(url, wait_until="commit")
        times["first load"].append(self.page.evaluate("loadTime"))
        self.page.wait_for_timeout(700 * slowdown)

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
    visit.time("operator or coin", control("radio", "coin"))
    visit.time("steps watched, a jump", control("slider", "watched"), "End")
    visit.time("log range", control("slider", "range"), "ArrowRight", repeats=2)
    visit.time("spend 4 more nudges", control("button", "Spend 4"), repeats=3)
    visit.time("log range, a jump", control("slider", "range"), "Home")


def use_sections(visit):
    page, control = visit.page, visit.widget.control

    def unfold(name, title):
        visit.time(name, page.locator("summary", has_text=title))

    visit.time("reveal the wind", control("checkbox", "Reveal the wind"), text=False)
    visit.time("noise, with the wind shown", control("slider", "noise"), "ArrowRight", repeats=3)
    unfold("open the replay", "Replay")
    visit.time("next episode", control("button", "Next episode"), repeats=2)
    visit.widget.unfold("Replay")
    if page.url.startswith("http"):
        unfold("open more data", "More data")
        visit.time("another seed", control("spinbutton", "seed"), "ArrowDown")
        visit.time("walls off", control("checkbox", "walls"), text=False)
        visit.time("200,000 episodes, with the bootstrap", control("button", "200,000"))
        visit.widget.press("1,000")
        unfold("open your own nudges", "Choose your own")
        visit.time("place a nudge", control("button", "Place this"), repeats=3)
        visit.time("place the fourth, and refit", control("button", "Place this"))
        unfold("the study, three strategies", "Over 20 seeds")
        visit.widget.unfold("Over 20 seeds")
        unfold("open the question", "one question")
        visit.time("move the question", control("slider", "care about"), "ArrowLeft")
    visit.time("start the tour", control("link", "Guided tour"), canvases=0)
    visit.time("reveal a step's answer", control("button", "Show the answer"))
    visit.time("next step", control("link", "Next step"))
    visit.time("open the experiments", control("link", "Which experiment"), canvases=0)
    visit.time("next case", control("button", "Next case"), canvases=0)
    visit.time("choose an experiment", control("button", "Set Y to 0"))


def measure(browser, editions, visits, slowdown=1):
    """Median times by edition and action. Editions take turns, so that a noisy spell falls on all alike."""
    times = {name: defaultdict(list) for name in editions}
    for _, (name, (url, use)) in itertools.product(range(visits), editions.items()):
        visit = Visit(browser, url.format(seed=2 * next(UNUSED_SEEDS)), times[name], slowdown)
        use(visit)
        visit.context.close()
    return {name: {action: statistics.median(each) for action, each in of.items()} for name, of in times.items()}


def print_table(title, medians):
    stock = medians.pop("yardstick")
    step, load = stock["noise, one step"], stock["first load"]

    def cell(action, time):
        return f"{time / load:.2f} L" if action == "first load" else f"{time / step:.2f} S"

    print(f"{title}: S = {step:.0f} ms, L = {load:.0f} ms\n\n| action | {' | '.join(medians)} |")
    print("|---" * (1 + len(medians)) + "|")
    for action in max(medians.values(), key=len):
        cells = [cell(action, times[action]) if action in times else "" for times in medians.values()]
        print(f"| {action} | {' | '.join(cells)} |")
    print(flush=True)


def main():
    with contextlib.ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "lesson.html"
        nudgelab("export", file, check=True)
        stock = stack.enter_context(panel_server(BASELINE if BASELINE.exists() else HERE / "yardstick.py"))
        server, browser = stack.enter_context(nudgelab_server()), stack.enter_context(chromium())
        far = f"http://127.0.0.1:{stack.enter_context(delayed(server.port, 0.1))}/"
        yardstick, unused = {"yardstick": (stock.url, use_yardstick)}, server.url + "?seed={seed}"
        addresses = {"export": file.as_uri(), "served": server.url}
        first_screen = yardstick | {name: (url, use_first_screen) for name, url in addresses.items()}
        more = {"served, unused seed": (unused, use_first_screen), "served, +100 ms": (far, use_first_screen)}
        sections = {"export": (file.as_uri(), use_sections), "served, unused seed": (unused, use_sections)}

        measure(browser, yardstick | {"served": (server.url, lambda visit: None)}, 1)  # Both servers warm up.
        print_table("The first screen", measure(browser, first_screen | more, VISITS))
        print_table("With the CPU slowed four times", measure(browser, first_screen, 3, slowdown=4))
        print_table("The sections", measure(browser, yardstick | sections, 3))
