"""All state is in the address, and no address breaks the page."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.plots_on_demand

MANGLED = {  # query: (the setting that the note names, the slope that shows)
    "noise=999&watched=12": ("noise", "0.30"),
    "noise=0,35": ("noise", "0.13"),
    "noise=nan": ("noise", "0.13"),
    "noise=0.33": ("noise", "0.13"),
    "noise=0.5?watched=2": ("noise", "0.13"),
    "watched=²&noise=1": ("watched", "1.28"),
    "view=<img src=x onerror=alert(1)>&noise=1": ("view", "1.28"),
    "hide=</script><b id=injected>": ("hide", "0.13"),
    "episode=1000": ("episode", "0.13"),
    "who=Coin&noise=.5": (None, "1.42"),
    "log-range=1.2&NOISE=1": (None, "1.28"),
    "x=²": (None, "0.13"),
    "utm_source=lms&fbclid=a%ffb&constructor=1&__proto__=2&%&=&noise=1": (None, "1.28"),
    "watched=4&amp;noise=1": (None, "1.28"),
}


def test_a_bad_value_gets_a_note_and_the_others_hold(open_page, either):
    widget = open_page(either)
    for query, (named, slope) in MANGLED.items():
        widget.page.goto(f"{either}?view=log&{query}")
        widget.settled().shows(slope_state=slope)
        notice = widget.page.locator("[data-notice]")
        expect(notice).to_contain_text(named) if named else expect(notice).to_have_count(0)
        expect(widget.page.locator("img, #injected")).to_have_count(0)


def test_a_link_reopens_what_was_seen_and_adds_no_history(open_page, either):
    widget = open_page(f"{either}?utm_source=lms")
    entries = widget.page.evaluate("history.length")
    for noise in (0.2, 0.4, 0.65):
        widget.slide("noise", noise)
    widget.press("coin", "radio").press("Reveal the wind", "checkbox").slide("range", 1.2).press("Spend 4")
    widget.unfold("Replay").type("Ball number", 7).control("combobox", "Theme").select_option("dark")
    assert widget.query() == {
        **{"who": "coin", "noise": "0.65", "log_range": "1.2", "rounds": "1", "theme": "dark"},
        **{"open": "replay", "wind": "true", "episode": "7", "utm_source": "lms"},
    }
    assert widget.page.evaluate("history.length") == entries
    again = open_page(widget.link())
    assert again.sentence("log") == widget.sentence("log")
    assert again.readouts() == widget.readouts()


def test_back_returns_from_the_tour_to_what_was_seen(open_page, either):
    widget = open_page(either).slide("noise", 1).press("Guided tour", "link")
    widget.page.locator("a[data-to='step=2']").first.click()
    widget.page.go_back()
    assert widget.query()["step"] == "1"
    widget.page.go_back()
    expect(widget.page.locator("[data-readout=slope_state]:visible")).to_have_text("1.28")


def test_a_closed_section_stays_closed_in_its_link(open_page, served):
    widget = open_page(f"{served}?episode=3").unfold("Replay")
    assert "replay_distance" not in open_page(widget.link()).readouts()


@pytest.mark.parametrize(
    ("view", "has", "lacks"), [("log", "slope_state", "worst_first"), ("ensemble", "worst_first", "slope_state")]
)
def test_a_view_shows_one_card_alone(open_page, either, view, has, lacks):
    widget = open_page(f"{either}?view={view}")
    expect(widget.page.locator(f"[data-view={view}] [data-readout={has}]")).to_be_visible()
    expect(widget.page.locator(f"[data-readout={lacks}]")).to_have_count(0)


def test_the_address_gains_what_a_link_implies(open_page, served):
    widget = open_page(f"{served}?view=ensemble&open=question", settle=False)
    expect(widget.page).to_have_url(re.compile(r"[?&]question=2\b"))


def test_quick_steps_stay_within_webkits_limit_on_history_calls(open_page, exported):
    """It throws after 100 calls in 30 s."""
    page = open_page("about:blank", settle=False).page
    page.clock.install()
    page.goto(f"{exported}?view=experiments")
    page.evaluate("""() => {
      window.calls = [];
      for (const name of ["pushState", "replaceState"]) {
        const call = history[name].bind(history);
        history[name] = (...given) => (calls.push(performance.now()), call(...given));
      }
      nudgelab.render = () => {}; // Drawing 300 cases would take seconds.
      for (let turn = 1; turn <= 300; turn++) setTimeout(() => nudgelab.act({ case: turn % 13 }), 110 * turn);
    }""")
    page.clock.run_for(34_000)
    calls = page.evaluate("calls")
    assert max(sum(start <= time <= start + 30_000 for time in calls) for start in calls) <= 100
    assert page.evaluate("new URL(location).searchParams.get('case')") == str(300 % 13)
