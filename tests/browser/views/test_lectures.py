"""The two lectures as slides, and the exam, the models' nudges and a case's run that they lead to."""

import pytest
from nudgelab.app.page.lessons import built_in
from playwright.sync_api import expect

_FIT = """() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const page = document.documentElement;
  return { width: page.scrollWidth, height: page.scrollHeight, failed: shown("[data-status=failed]").length,
    text: Math.min(...shown(".tour-words .prose").map((each) => parseFloat(getComputedStyle(each).fontSize))) };
}"""


@pytest.mark.parametrize("lesson", ["world-models", "causal-inference"])
def test_the_tour_offers_each_lecture_and_every_new_slide_fits(open_page, exported, lesson):
    widget = open_page(f"{exported}?step=1&theme=projector", reduced_motion="reduce")
    widget.control("combobox", "Choose a tour").select_option(label=built_in(lesson).title)
    page, of_the_tour = widget.page, [step.name for step in built_in("tour").steps]
    new = [number for number, step in enumerate(built_in(lesson).steps, 1) if step.name not in of_the_tour]
    assert widget.query()["lesson"] == lesson
    for width, height in (1024, 680), (375, 667):
        page.set_viewport_size({"width": width, "height": height})
        for step in new:
            page.evaluate("(step) => nudgelab.act({ step, responses: '' })", step)
            for revealed in False, True:
                seen = widget.settled().page.evaluate(_FIT)
                assert seen["width"] <= width and not seen["failed"], (width, step, revealed)
                assert width < 400 or (seen["height"] <= height and seen["text"] >= 15), (step, revealed)
                page.keyboard.press("PageDown")


def test_enter_in_an_empty_box_forfeits_nothing(open_page, served):
    widget = open_page(f"{served}?lesson=world-models&step=4")
    box = widget.control("textbox", "Your answer")
    box.press("Enter")
    box.fill("1,4")
    box.press("Enter")
    expect(widget.page.locator("[data-outcome]")).to_contain_text("Right")


def test_the_student_pools_or_splits_the_kidney_stones(open_page, served):
    widget = open_page(f"{served}?lesson=causal-inference&step=12")
    small = widget.page.get_by_text("81 of 87")
    expect(small).to_be_hidden()
    widget.control("radio", "Split by size").check()
    expect(small).to_be_visible()
    widget.control("radio", "Pool all stones").check()
    expect(small).to_be_hidden()


def test_exploring_leads_to_the_exam_which_follows_the_controls_and_back(open_page, served):
    widget = open_page(f"{served}?lesson=world-models&step=10").press("Show the answer").press("Explore this", "link")
    assert "through the wind" in widget.sentence("exam")
    widget.control("radio", "knows wind").check()
    assert "through the walls" in widget.slide("Steps watched", 16).sentence("exam")
    assert widget.press("Guided tour", "link").query()["step"] == "10"


@pytest.mark.plots_on_demand
def test_running_an_experiment_moves_the_weights_and_not_the_score(open_page, served):
    widget = open_page(f"{served}?view=experiments&case=2&choices=__c")
    page, link = widget.page, widget.link()
    score, run = page.locator("[data-score=summary]").inner_text(), page.locator("[data-chance]:visible")
    expect(run).to_have_count(0)
    outcomes = set()
    for draw in 0, 0.999999:
        page.evaluate("(draw) => { Math.random = () => draw; }", draw)
        widget.press("Run your experiment once")
        outcomes.add(run.inner_text())
    assert len(outcomes) == 2 and widget.link() == link
    expect(page.locator("[data-score=summary]")).to_have_text(score)
    expect(page.locator("[data-paper]")).to_be_visible()
