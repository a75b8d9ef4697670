"""A card behaves the same whether its own controls move it, or stock Panel widgets made with `pn.Param`."""

import pytest
from playwright.sync_api import expect
from support.servers import panel_server
from support.widget import Widget

APP = """
import panel as pn
from nudgelab.app import EnsembleCard, LogCard
from nudgelab.app.settings.text import as_text

hide = [each.decode() for each in pn.state.session_args.get("hide", [])]
card = EnsembleCard(rounds=2, hide=hide, open=["own"])
names = ["log_range", "rounds", "own", "noise"]
settings = card.settings
watched = [settings.param[name] for name in names]
mirror = pn.pane.Str(pn.bind(lambda *values: "Python: " + " | ".join(map(as_text, values)), *watched))
button = pn.widgets.Button(label="From Python", on_click=lambda event: setattr(settings, "log_range", 1.2))
every = [name for name in settings.param if name != "name"]  # So many are slow to draw, so one test has them all.
stock = pn.Param(settings, parameters=every if hide else names, css_classes=["stock"])
pn.Column(mirror, button, card, LogCard(settings=settings), stock, width=900).servable()
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    script = tmp_path_factory.mktemp("course") / "course.py"
    script.write_text(APP)
    with panel_server(script, cwd=script.parent) as server:
        yield server.url
        assert "Traceback" not in server.output, server.output


class Course:
    def __init__(self, open_page, url):
        self.page = open_page(url, expect_errors=["favicon"], settle=False).page
        expect(self.page.locator(".nudgelab")).to_have_count(2)
        self.ensemble, self.log = (Widget(self.page, root).settled() for root in self.page.locator(".nudgelab").all())

    def step(self, label, steps):
        """Arrow keys on a stock slider, which sends such values as 1.2000000000000002."""
        slider = self.page.locator(".stock .bk-input-group", has_text=f"{label}:").get_by_role("slider")
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")

    def holds(self, log_range, rounds, own="", noise="0.1"):
        """In Python and on both cards. Gives the ensemble's readouts."""
        expect(self.page.get_by_text("Python: ")).to_have_text(f"Python: {log_range} | {rounds} | {own} | {noise}")
        expect(self.ensemble.control("slider", "Log range")).to_have_value(log_range)
        expect(self.log.control("slider", "Nudge noise")).to_have_value(noise)
        if self.ensemble.control("button", "Spend 4").count():
            expect(self.ensemble.control("button", "Spend 4")).to_contain_text(
                f"{12 - 4 * rounds} left", use_inner_text=True
            )
        return self.ensemble.settled().readouts()


def by_own_controls(course):
    course.ensemble.slide("Log range", 1.2)
    yield
    course.log.slide("Nudge noise", 0.35)
    for _ in range(4):
        course.ensemble.press("Place this nudge")
        course.ensemble.idle()
    yield


def by_stock_widgets(course):
    course.step("Log range", 1)
    yield
    course.step("Nudge noise", 5)
    field = course.page.locator(".stock .bk-input-group", has_text="Your nudges").get_by_role("textbox")
    field.fill("[0, 0, 0, 0]")
    field.press("Enter")
    yield


def test_a_new_range_starts_over_and_own_nudges_set_the_rounds(open_page, app):
    seen = []
    for way in by_own_controls, by_stock_widgets:
        actions = way(course := Course(open_page, app))
        next(actions)
        first = course.holds("1.2", 0)
        next(actions)
        seen.append((first, course.holds("1.2", 1, "0,0,0,0", "0.35"), course.log.shows(slope_state="0.81").readouts()))
        course.step("Log range", 1)
        course.holds("1.6", 0, "", "0.35")
        course.page.close()
    assert seen[0] == seen[1] and seen[0][0] != seen[0][1]


def test_fixed_rounds_stay_fixed_whatever_moves_the_range(open_page, app):
    course = Course(open_page, f"{app}?hide=rounds")
    course.ensemble.slide("Log range", 1.2)
    course.holds("1.2", 2)
    course.step("Log range", 1)
    course.holds("1.6", 2)
    course.page.get_by_role("button", name="From Python").click()
    course.holds("1.2", 2)
    course.page.close()
