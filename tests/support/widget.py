"""Using the widget in a browser as a person would: by roles and names."""

import contextlib
import io
import json
from urllib.parse import parse_qsl, urlsplit

from nudgelab.app.cli.main import main
from nudgelab.app.lessons.readouts import written
from nudgelab.app.settings.lesson import LessonSettings
from nudgelab.app.settings.parameters import names_of
from playwright.sync_api import expect

expect.set_options(timeout=20_000)

# Playwright's own waiting looks again only after up to a second.
_UNTIL_SETTLED = """async (part) => {
  const root = part.closest(".nudgelab"), deadline = Date.now() + 20_000;
  const busy = window.heldScripts ? "[data-status=waiting], .tour-recap[aria-busy=true]" : "[aria-busy=true]";
  const isBusy = () => [...root.querySelectorAll(busy)].some((each) => each.checkVisibility());
  while (isBusy() && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 25));
  return !isBusy();
}"""
# Drawing is half of a page's work. This leaves a page as it is while BokehJS is on its way, until a plot is wanted.
HOLD_BOKEH = """(() => {
  const append = Element.prototype.append;
  window.heldScripts = [];
  HTMLHeadElement.prototype.append = function (script) {
    if (window.heldScripts && /bokeh/.test(script.src)) heldScripts.push(script);
    else append.call(this, script);
  };
})()"""
_RELEASE_BOKEH = """() => {
  const held = window.heldScripts;
  delete window.heldScripts;
  for (const script of held ?? []) document.head.append(script);
  return Boolean(held);
}"""
# Every page gets this first, so that a test can wait until the page has nothing left to do shortly.
COUNT_TIMERS = """(() => {
  const [start, stop] = [setTimeout.bind(window), clearTimeout.bind(window)], pending = new Set();
  window.setTimeout = (action, delay = 0, ...more) => {
    const timer = start(() => { pending.delete(timer); action(...more); }, delay);
    if (delay < 1000) pending.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => { pending.delete(timer); stop(timer); };
  window.shortTimers = pending;
})()"""
_READOUTS = """(all) => Object.fromEntries(
  all.filter((each) => each.checkVisibility()).map((each) => [each.dataset.readout, each.textContent]))"""


class Widget:
    def __init__(self, page, scope=None):
        self.page, self.scope = page, scope or page

    def settled(self):
        """Wait until every part on show has the frame for the controls as they are."""
        assert self.scope.locator(":is([data-part], .tour-recap):visible").first.evaluate(_UNTIL_SETTLED)
        return self

    def idle(self):
        self.page.wait_for_function("!shortTimers.size")
        return self

    def control(self, role, name):
        return self.scope.get_by_role(role, name=name)

    def slide(self, name, value):
        self.control("slider", name).fill(f"{value:g}")
        return self.settled()

    def type(self, name, value):
        self.control("spinbutton", name).fill(str(value))
        self.page.keyboard.press("Enter")
        return self.settled()

    def press(self, name, role="button"):
        self.control(role, name).click()
        return self.settled()

    def unfold(self, title):
        self.scope.locator("summary", has_text=title).click()
        return self.settled()

    def readouts(self):
        return self.scope.locator("[data-readout]").evaluate_all(_READOUTS)

    def shows(self, **figures):
        """Readouts are compared to the digits given, so "0.08" accepts 0.080."""
        shown = {name: text.replace("\N{NO-BREAK SPACE}", " ") for name, text in self.readouts().items()}
        for name, figure in figures.items():
            if shown[name] != figure:
                assert f"{number(shown[name]):.{len(figure.partition('.')[2])}f}" == figure, (name, shown[name])
        return self

    def sentence(self, part):
        return self.scope.locator(f"[data-part={part}] .verdict").inner_text().replace("\N{NO-BREAK SPACE}", " ")

    def plot(self, name):
        if self.page.evaluate(_RELEASE_BOKEH):
            self.settled()
        return self.scope.locator(f"[data-plot={name}]:visible")

    def drawn(self, plot, layer):
        """The columns that Bokeh holds for one layer of a plot."""
        return self.plot(plot).evaluate(
            """(host, layer) => Object.fromEntries(Object.entries(
                 nudgelab.plotAt(host).sources.find((source) => source.name === layer).data
               ).map(([name, column]) => [name, Array.from(column)]))""",
            layer,
        )

    def pixel(self, plot, x, y):
        return self.plot(plot).evaluate("(host, [x, y]) => nudgelab.plotAt(host).pixelAt(x, y)", [x, y])

    def click_plot(self, plot, x, y):
        self.plot(plot).click(position=self.pixel(plot, x, y))
        return self.settled()

    def link(self):
        """The address bar, once it has caught up."""
        return self.idle().page.evaluate("location.href")

    def query(self):
        return dict(parse_qsl(urlsplit(self.link()).query, keep_blank_values=True))


def number(text):
    return float(text.replace("−", "-"))


def report_for(query, *more):
    """What `nudgelab report` gives for a link's settings, written as the page writes it."""
    flags = [
        ("--walls" if text == "true" else "--no-walls") if name == "walls" else f"--{name.replace('_', '-')}={text}"
        for name, text in query.items()
        if name in (*names_of(LessonSettings), "episode", "twin")
    ]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["report", "--json", *flags, *more])
    return {name: written(name, value) for name, value in json.loads(printed.getvalue()).items()}
