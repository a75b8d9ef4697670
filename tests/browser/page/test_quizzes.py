"""Over random quizzes, nothing hidden is in the text, the plots, their descriptions or a download."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from nudgelab.app.lessons.readouts import fixed
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.schema import opened
from nudgelab.app.settings.text import as_text
from playwright.sync_api import expect
from support.secrets import answers_at, random_quiz, wind_at
from support.servers import nudgelab_server

pytestmark = pytest.mark.plots_on_demand

ON_SHOW = Path(__file__).with_name("on-show.js").read_text(encoding="utf-8")
OPEN_ASIDES = "for (const each of document.querySelectorAll('.aside')) each.open = true; nudgelab.render()"
BAND_COLOURS = {"#17519f", "#b23413"}


def check_quiz(widget, address, quiz, hidden):
    values = opened(quiz)
    for view in ("lesson", "experiments") if "answers" in hidden else ("lesson",):
        sections = [name for name in PageConfig().specs["open"]["only"] if name != "study"]
        if "answers" in hidden:
            sections.remove("maths")
        link = {name: as_text(value) for name, value in (quiz | {"view": view, "open": sections}).items()}
        widget.page.goto(f"{address}?{urlencode(link)}")
        widget.settled().page.evaluate(OPEN_ASIDES)
        shown = widget.settled().page.evaluate(ON_SHOW)
        words = " ".join([shown["words"], *shown["labels"]])
        if "answers" in hidden:
            assert not set(re.findall(r"−?\d+\.\d+", words)) & answers_at(values), link
            assert not {"truth", "world", "▲ knows wind"} & set(shown["labels"]), link
            assert not any(widget.page.locator(".verdict:visible").all_inner_texts()), link
        if "wind" in hidden:
            assert not re.search(rf"wind[^\d.]{{0,6}}{fixed(abs(wind_at(values)))}", words), link
            assert not BAND_COLOURS & set(shown["colours"]) and not shown["gusts"], link
            assert not {"replay_from_wind", "replay_from_kicks"} & widget.readouts().keys(), link
        if widget.control("button", "Download CSV").count():
            expect(widget.page.locator("[data-download] input:visible")).to_have_count(0)
            with widget.page.expect_download() as download:
                widget.press("Download CSV")
            assert download.value.path().read_text().startswith("episode,velocity,belief,nudge,distance\n")


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.plots
def test_hidden_by_the_link(open_page, served, seed):
    quiz = random_quiz(seed)
    check_quiz(open_page("about:blank", settle=False), served, quiz, quiz["hide"])


@pytest.mark.plots
def test_hidden_by_the_flag(open_page):
    quiz = random_quiz(3) | {"hide": [], "wind": True, "step": 1}
    with nudgelab_server("--hide", "answers,wind") as server:
        check_quiz(open_page("about:blank", settle=False), server.url, quiz, ["answers", "wind"])


def test_fixed_controls_stay_fixed_and_show_their_values(open_page, served):
    widget = open_page(
        f"{served}?who=coin&noise=0.5&walls=false&seed=17&rounds=1&own=1,2&hide=seed,rounds,own,who,noise,walls&open="
    )
    for text in ("Nudge noise 0.50 m/s", "Seed 17", "Walls off"):
        expect(widget.page.get_by_text(text).first).to_be_visible()
    before = widget.query()
    widget.press("Guided tour", "link").press("Lesson", "link").slide("Log range", 1.2)
    assert widget.query() == before | {"log_range": "1.2"}


def test_a_slip_in_a_quizs_link_shows_no_answers(open_page, served):
    widget = open_page(served)
    for query in ("hide=answers,seed,wind.", "hide=nosie,answers", "hide=answers&hide=seed"):
        widget.page.goto(f"{served}?{query}&episode=1")
        assert widget.settled().readouts() == {}, query
    expect(widget.press("Share").control("checkbox", "The answers")).to_be_disabled()


def test_a_shared_quiz_leaves_out_its_authors_answers_and_a_students_link_keeps_hers(open_page, either):
    widget = open_page(f"{either}?view=experiments&case=1&choices=_b&guesses=c").press("Share")
    link, answers = widget.control("textbox", "Link").first, widget.control("checkbox", "The answers")
    assert "choices=_b" in link.input_value()
    answers.check()
    widget.press("Share").press("Share")
    expect(answers).to_be_checked()
    assert link.input_value() == f"{either}?case=1&view=experiments&hide=answers"
    widget.press("Lesson", "link")
    assert link.input_value() == f"{either}?case=1&hide=answers"
    student = open_page(f"{either}?view=experiments&case=1&choices=_b&hide=answers").press("Share")
    assert "choices=_b" in student.control("textbox", "Link").first.input_value()


def test_share_lists_only_the_controls_of_what_is_shared(open_page, served):
    widget = open_page(served).press("Share")
    widget.control("combobox", "Show").select_option("plot=sweep&step=0")
    boxes = widget.page.locator(".boxes label:visible").all_inner_texts()
    assert boxes == ["Who nudges", "Nudge noise", "Steps watched"]  # Without the answers it would be empty.
    assert widget.control("textbox", "Link").first.input_value() == f"{served}?plot=sweep"


def test_a_shared_quiz_holds_none_of_its_authors_solution_and_can_leave_out_sections(open_page, served):
    widget = open_page(f"{served}?view=log&adjust=velocity,wind&instrument=true&wind=true").press("Share")
    panel, link = widget.page.locator("[data-share]"), widget.control("textbox", "Link").first
    for name in "The answers", "Reveal the wind", "Be the operator", "Replay a ball":
        panel.get_by_role("checkbox", name=name).check()
    assert link.input_value() == f"{served}?view=log&omit=play,replay&hide=answers,wind"
    student = open_page(link.input_value() + "&open=play,replay")
    assert student.page.locator("[data-part]:visible").count() == 1
    expect(student.page.get_by_text("Be the operator").locator("visible=true")).to_have_count(0)

    warning = panel.locator("[data-shows-answers]")
    expect(warning).to_be_hidden()
    widget.control("combobox", "Show").select_option("plot=sweep&step=0")
    expect(warning).to_be_visible()


def test_without_scripts_a_static_page_shows_no_answers(open_page, site, exported):
    """It asks for the site first, so that the other worker can export the file meanwhile."""
    for address in exported, site:
        still = open_page(f"{address}?hide=answers,wind", java_script_enabled=False, settle=False)
        words = still.page.locator("main").inner_text()
        assert "A ball rolls" in words and "wind blows" not in words
        assert not set(re.findall(r"\d+\.\d+", words)) & {*answers_at(opened({})), "0.13", "5.67", "2.21"}
