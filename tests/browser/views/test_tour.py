"""The tour as slides: on a projector, on a phone, with a clicker, and without harm to a student's work."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.plots_on_demand

STEPS = 12
OWN = "own=-3,-1,1,3&log_range=1.2"
_BOXES = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const pictures = shown("[data-plot]").length ? shown("[data-plot]") : shown(".dag");
  const words = shown(".tour-question, .tour-words button");
  const boxes = [...pictures, ...words].map((each) => each.getBoundingClientRect());
  return { pictures: pictures.length, top: Math.min(...boxes.map((box) => box.top)),
    bottom: Math.max(...boxes.map((box) => box.bottom)), height: boxes[0].height,
    page: [document.documentElement.scrollWidth, document.documentElement.scrollHeight] };
}"""
# `edges` go down the slide, from its title past each piece of the picture to the row of steps.
_LENGTHENED = """(answer) => {
  const shown = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
  shown("[data-html=why]").textContent = answer;
  shown(".dag-key").append(...shown(".dag-key").cloneNode(true).children);
  dispatchEvent(new Event("resize"));
  const [title, steps, ...pieces] = [".tour-title", ".tour-steps", ".dag", ".dag-key", "[data-plot]"].map(
    (selector) => shown(selector).getBoundingClientRect());
  return { page: document.documentElement.scrollHeight, text: parseFloat(getComputedStyle(shown(".verdict")).fontSize),
    edges: [title.bottom, ...pieces.flatMap((box) => [box.top, box.bottom]), steps.top].map(Math.round) };
}"""
_SCREENS = [
    (1280, 720, "projector"),
    (1024, 680, "projector"),
    (375, 667, "light"),
]


def key(widget, name):
    widget.page.keyboard.press(name)
    return widget.settled()


def state(widget, *names):
    return widget.page.evaluate("(names) => names.map((name) => nudgelab.state[name])", list(names))


@pytest.mark.plots
def test_a_clicker_runs_slides_that_fit_every_screen(open_page, exported):
    widget = open_page(f"{exported}?step=1", reduced_motion="reduce")
    for width, height, theme in _SCREENS:
        widget.page.set_viewport_size({"width": width, "height": height})
        widget.page.evaluate("(theme) => nudgelab.act({ theme, step: 1, guesses: '' })", theme)
        for step, guess in ((step, guess) for step in range(1, STEPS + 1) for guess in ("none", "skip")):
            seen, where = widget.page.evaluate(_BOXES), (width, theme, step, guess)
            assert state(widget, "step", "guess") == [step, guess]
            assert seen["pictures"] == 1 and seen["height"] >= 150, where
            assert seen["top"] >= 0 and seen["bottom"] <= height, where
            assert seen["page"][0] <= width and (seen["page"][1] <= height or width < 400), where
            key(widget, "PageDown")
    assert state(key(widget, "PageUp"), "step", "guesses") == [STEPS, "s" * STEPS]


def test_a_slide_makes_room_for_longer_words_and_a_longer_key(open_page, served):
    widget = open_page(f"{served}?step=10&guess=a&theme=projector", viewport={"width": 1024, "height": 680})
    seen = widget.page.evaluate(_LENGTHENED, " ".join(["The nudge moves balls further."] * 18))
    assert seen["page"] <= 680 and seen["text"] >= 15
    assert seen["edges"] == sorted(seen["edges"])


def test_the_clicker_works_after_a_theme_is_picked_and_leaves_share_and_other_pages_alone(open_page, served):
    widget = open_page(f"{served}?step=2")
    widget.control("combobox", "Theme").focus()
    widget.control("combobox", "Theme").select_option("dark")
    assert state(key(widget, "PageUp"), "step", "theme") == [1, "dark"]
    assert state(key(widget, "PageDown"), "guess", "theme") == ["skip", "dark"]
    widget.press("Share").control("combobox", "Show").focus()
    assert state(key(widget, "PageDown"), "step") == [1]
    widget.press("Leave the tour", "link")
    assert state(key(widget, "PageDown"), "step", "guesses") == [0, "s"]


def test_a_double_click_on_next_moves_one_step(open_page, served):
    widget = open_page(f"{served}?step=1")
    widget.control("link", "Next step").dblclick()
    widget.settled().control("button", "Show the answer").dblclick()
    assert state(widget, "step", "guesses") == [2, "_s"]


def test_nothing_of_the_last_step_shows_or_is_answered_while_the_next_loads(open_page, served):
    """Step 2's line of the truth once stayed up beside step 3's question."""
    widget = open_page(f"{served}?step=1&guess=a&seed=11")
    seen = widget.page.evaluate("""() => {
      nudgelab.act({ step: 3 });
      document.querySelector("[data-action=reveal]").click();
      const part = document.querySelector("[data-part=tour]");
      const plots = [...part.querySelectorAll("[data-plot]")].filter((each) => each.checkVisibility());
      return [part.dataset.status, plots.length, part.innerText.trim(), nudgelab.state.guess];
    }""")
    assert seen == ["waiting", 0, "", "none"]


def test_the_tour_leaves_settings_and_own_nudges_alone(open_page, served):
    """Entering and leaving it once erased her nudges, and moved controls that `hide` had fixed."""
    widget = open_page(f"{served}?who=coin&noise=0.5&hide=who,noise&friction=0.7&{OWN}")
    before = widget.page.evaluate("nudgelab.state")
    widget.press("Guided tour", "link")
    expect(widget.page.locator(".tour-question")).to_contain_text("0.13")
    widget.press("Step 7", "link").press("Lesson", "link")
    assert widget.page.evaluate("nudgelab.state") == before


def test_explore_sets_the_free_controls_and_loses_nothing_for_good(open_page, served):
    widget = open_page(f"{served}?step=6&guesses=_____ac&hide=who&friction=0.7&{OWN}").press("Explore this", "link")
    assert state(widget, "step", "who", "noise", "friction", "own") == [0, "operator", 1.5, 0.35, [-3, -1, 1, 3]]
    widget.press("Guided tour", "link").press("Step 7", "link").press("Explore this", "link")
    expect(widget.plot("band")).to_be_in_viewport()
    assert state(widget, "log_range", "own") == [0.8, []]
    assert state(widget.press("Undo"), "log_range", "own") == [1.2, [-3, -1, 1, 3]]


@pytest.mark.parametrize(("step", "readout", "figure"), [(4, "slope_belief", "0.76"), (12, "slope_instrument", "1.38")])
def test_explore_shows_the_figure_of_its_step(open_page, served, step, readout, figure):
    open_page(f"{served}?step={step}&guess=a&noise=1").press("Explore this", "link").shows(**{readout: figure})


def test_a_file_offers_only_what_it_can_explore(open_page, exported):
    widget = open_page(f"{exported}?step=12&guesses=__a____aaaaa")
    expect(widget.control("link", "Explore this")).to_have_count(0)
    expect(widget.control("button", "Hand in")).to_be_visible()
    widget.press("Step 4", "link").press("Show the answer").press("Explore this", "link").shows(slope_belief="0.76")


def test_a_prediction_stands_until_all_are_cleared(open_page, served):
    widget = open_page(f"{served}?step=1").press("Less than 0.5").press("More than 1")
    assert widget.sentence("tour").startswith("Not quite")
    widget.press("Next step", "link").press("More than 1")
    assert state(widget, "guesses") == ["ac"]
    assert state(widget.press("Clear predictions"), "step", "guess", "guesses") == [1, "none", ""]
    assert state(widget.press("Undo"), "step", "guesses") == [2, "ac"]


def test_a_link_that_hides_the_answers_has_no_tour(open_page, served):
    widget = open_page(f"{served}?hide=answers&step=1&guess=skip")
    expect(widget.page.locator("[data-card=tour]")).to_have_count(0)
    assert "1.44" not in widget.page.locator("main").inner_text()
