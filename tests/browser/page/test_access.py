"""WCAG 2.2 AA, the keyboard, screen readers, phones and themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.layout import small_text

pytestmark = pytest.mark.plots_on_demand

EVERYTHING_OPEN = "wind=true&rounds=2&own=-3,1,2,3,0&question=2&episode=4&twin=3"
EVERYTHING_OPEN += "&open=maths,replay,data,worlds,adjust,download,own,question,study,play"
STATES = [
    "noise=999",
    EVERYTHING_OPEN,
    "view=log&noise=0&who=coin&wind=true&hide=watched",
    "view=ensemble&hide=answers",
    "view=play&rolls=1,0,-1,0.5,0,0,1,1,0,0",
    "plot=log",
    "view=adjust&instrument=true&gust=0.5",
    "view=homework",
    "view=experiments",
    "view=experiments&case=2&choices=__b",
    "step=1",
    "step=9&guess=a",
]
OPEN_ASIDES = "for (const each of document.querySelectorAll('details:not([data-section])')) each.open = true"
THEMES = ["light", "dark", "projector"]  # They share the states out.
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def violations(widget):
    found = (
        Axe().run(widget.idle().page, options={"runOnly": RULES, "resultTypes": ["violations"]}).response["violations"]
    )
    return [(each["id"], [node["html"][:160] for node in each["nodes"][:3]]) for each in found]


@pytest.mark.parametrize(("theme", "width"), [("light", 375), ("dark", 1280), ("projector", 1280)])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(open_page, served, theme, width):
    widget = open_page(served, width=width)
    for state in STATES[THEMES.index(theme) :: 3]:
        widget.page.goto(f"{served}?{state}&theme={theme}")
        widget.settled()
        widget.page.evaluate(OPEN_ASIDES)
        if state == STATES[0]:
            widget.press("Share")
        assert violations(widget) == [], state
        assert widget.page.evaluate("document.documentElement.scrollWidth") <= width, state


@pytest.mark.plots
def test_a_phone_gets_every_hint_no_tiny_text_and_no_sideways_scrolling(open_page, served):
    widget = open_page("about:blank", settle=False)
    for state in (EVERYTHING_OPEN, "view=experiments&case=2&choices=__b", "step=10&guess=a"):
        widget.page.goto(f"{served}?{state}&theme=projector")
        widget.settled().page.evaluate(OPEN_ASIDES)
        for width in (375, 320):
            widget.page.set_viewport_size({"width": width, "height": 667})
            assert widget.settled().page.evaluate("document.documentElement.scrollWidth") <= width, state
            assert small_text(widget.page) == [], state
            expect(widget.page.locator(".slider:visible small:not(:visible)")).to_have_count(0)


def test_the_keyboard_reaches_everything_in_reading_order(open_page, served):
    widget, stops = open_page(served), []
    expected = [
        *("Lesson", "Be the operator", "Guided tour", "Which experiment?", "Theme", "Share", "Next ball", "Play"),
        *("operator", "Nudge noise", "Steps watched", "Reveal the wind", "Download picture", "Download picture"),
        *(
            "About these",
            "Be the operator",
            "The maths",
            "Replay",
            "More data",
            "Other worlds",
            "Choose what",
            "Download",
        ),
        *("Log range", "Spend 4 more nudges", "Next", "Play", "Download picture", "How to read"),
        *("Choose your own", "Spend for one question", "Over 20 logs"),
    ]
    for _ in expected:
        widget.page.keyboard.press("Tab")
        stops.append(widget.page.evaluate("(e = document.activeElement).ariaLabel ?? (e.labels?.[0] ?? e).innerText"))
    assert [stop.strip()[: len(name)] for stop, name in zip(stops, expected, strict=True)] == expected
    widget.page.keyboard.press("Shift+Tab")
    widget.page.keyboard.press("Enter")
    expect(widget.control("slider", "care about")).to_be_visible()


def test_each_plots_description_follows_its_data(open_page, either):
    widget = open_page(either)
    plots = widget.page.locator("[data-plot]:visible").all()
    before = [plot.get_attribute("aria-label") for plot in plots]
    widget.slide("noise", 1).press("Spend 4")
    after = [plot.get_attribute("aria-label") for plot in plots]
    assert all(old != new for old, new in zip(before, after, strict=True))
    assert "ignores wind 1.28" in after[0] and "2.04" in after[2]


@pytest.mark.plots
def test_a_drag_is_announced_once(open_page, either):
    widget = open_page(either)
    widget.page.evaluate("""() => {
      window.heard = [];
      const region = document.querySelector("[data-announcer]");
      new MutationObserver(() => heard.push(region.textContent)).observe(region, { childList: true });
    }""")
    box = widget.control("slider", "noise").bounding_box()
    widget.page.mouse.move(box["x"] + 25, middle := box["y"] + box["height"] / 2)
    widget.page.mouse.down()
    widget.page.mouse.move(box["x"] + box["width"] / 2, middle, steps=10)
    widget.idle()  # A pause within the drag is not its end.
    widget.page.mouse.move(box["x"] + box["width"], middle, steps=10)
    widget.page.mouse.up()
    widget.page.wait_for_function("heard.length")
    widget.idle()
    assert widget.page.evaluate("heard") == [widget.page.locator("[data-part=log] .verdict").text_content().strip()]


def test_on_a_phone_a_control_shares_the_screen_with_its_plot_and_plots_scroll(open_page, either):
    widget = open_page(either, viewport={"width": 375, "height": 667}, is_mobile=True, has_touch=True)
    assert widget.page.evaluate("innerWidth") == 375
    for control, plot in (("noise", "log"), ("range", "band")):
        top, drawn = widget.control("slider", control).bounding_box()["y"], widget.plot(plot).bounding_box()
        assert drawn["y"] + drawn["height"] - top < 560
    box = widget.plot("log").bounding_box()
    session = widget.page.context.new_cdp_session(widget.page)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 9)), ("touchEnd", None)]:
        points = [] if rise is None else [{"x": 180, "y": box["y"] + 100 - rise}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    widget.page.wait_for_function("scrollY > 60")
