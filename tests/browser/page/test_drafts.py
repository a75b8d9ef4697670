"""A closed tab or a reloaded frame loses no work, and nobody is handed another's work unasked."""

import pytest
from playwright.sync_api import expect
from support.servers import static_host
from support.widget import Widget

pytestmark = pytest.mark.plots_on_demand

HOMEWORK = "?view=homework&seed=77&friction=0.5&hide=answers,seed"


def reopened(widget, url):
    """The same browser, with that tab closed."""
    page = widget.page.context.new_page()
    widget.page.close()
    page.goto(url)
    return Widget(page).settled()


def offer(widget):
    return widget.scope.locator("[data-draft]")


def choose(widget, *letters):
    for letter in letters:
        widget.control("button", "Next case").press("Enter")
        widget.settled().scope.locator(f"[data-letter={letter}]").press("Enter")
    return widget.settled()


def test_slopes_are_offered_in_their_own_world_alone_and_never_applied_unasked(open_page, served):
    widget = open_page(served + HOMEWORK)
    widget.control("textbox", "From the velocity").press_sequentially("0.133")
    widget.control("textbox", "With the noise").fill("1.4")
    widget = reopened(widget, served + HOMEWORK.replace("77", "78"))
    expect(offer(widget)).to_be_hidden()

    widget = reopened(widget, served + HOMEWORK)
    expect(offer(widget)).to_contain_text("2 slopes")
    expect(widget.control("textbox", "With the noise")).to_have_value("")
    widget.press("Not now").control("textbox", "With the noise").fill("7")
    expect(offer(widget)).to_be_hidden()

    widget = reopened(widget, served + HOMEWORK)
    expect(offer(widget)).to_contain_text("1 slope")  # Two sittings are never mixed.
    expect(offer(widget.press("No, not mine"))).to_contain_text("2 slopes")
    widget.control("textbox", "With the noise").fill("1.5")
    query = widget.press("Continue").query()
    assert (query["state_slope"], query["instrument_slope"]) == ("0.133", "1.4")
    expect(widget.control("button", "Undo")).to_be_visible()
    expect(offer(widget)).to_be_hidden()
    expect(offer(reopened(widget, widget.link()))).to_be_hidden()


def test_the_next_student_at_a_computer_does_not_write_over_a_draft(open_page, either):
    link = f"{either}?view=experiments"
    second = reopened(choose(open_page(link), "a", "b", "c"), link)
    expect(offer(second)).to_contain_text("3 choices")
    choose(second.press("Not now"), "a", "b", "c", "b")  # For a moment, her work is the same as the first's.
    expect(offer(second)).to_be_hidden()

    first = reopened(second, link)
    expect(offer(first)).to_contain_text("4 choices")
    assert first.press("No, not mine").press("Continue").query() == {
        "view": "experiments",
        "case": "3",
        "choices": "_abc",
    }
    expect(offer(first)).to_be_hidden()
    first = reopened(first, first.link()).press("Clear my choices")
    expect(offer(first)).to_contain_text("4 choices")
    expect(offer(first.press("No, not mine"))).to_be_hidden()


def test_a_frame_gets_its_work_back_when_the_course_page_is_reloaded(open_page, served, tmp_path):
    frames = (
        f'<iframe src="{served}?view={view}" sandbox="allow-scripts allow-same-origin" width=700 height=700></iframe>'
        for view in ("experiments", "replay")
    )
    (tmp_path / "index.html").write_text('<link rel="icon" href="data:,">' + "".join(frames))
    with static_host(tmp_path) as course:
        page = open_page(course.replace("127.0.0.1", "localhost"), settle=False).page
        cases, replay = (Widget(page, page.frame_locator("iframe").nth(place)) for place in (0, 1))
        choose(cases.settled(), "a", "c")
        page.goto(page.url)
        expect(offer(replay.settled())).to_be_hidden()
        expect(cases.settled().press("Continue").scope.locator("[data-progress]")).to_contain_text("2 of 12")


def test_work_is_in_the_address_at_once(open_page, served):
    widget = open_page(f"{served}?view=experiments")
    script = "nudgelab.act({ theme: 'dark' }); nudgelab.act({ choice: 'a' }); location.search"
    assert "choices=a" in widget.page.evaluate(script)


def test_without_storage_the_page_gives_the_link_that_holds_her_work(open_page, served):
    widget = open_page("about:blank", settle=False)
    widget.page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })")
    widget.page.goto(f"{served}?view=experiments")
    link = widget.settled().control("link", "this link")
    expect(link).to_be_hidden()
    choose(widget, "a", "b")
    expect(link).to_be_in_viewport()
    assert "choices=_ab" in link.get_attribute("href")


def test_coming_back_far_into_the_history_and_going_forward_loses_nothing(open_page, served):
    widget = choose(open_page(f"{served}?view=experiments"), *"abcabc")
    widget.page.goto(f"{served}health")
    with widget.page.expect_navigation():
        widget.page.evaluate("history.go(-5)")
    assert widget.settled().query()["choices"] == "_ab"
    expect(offer(widget)).to_contain_text("6 choices")
    for _ in range(4):
        widget.page.go_forward()
    assert widget.query()["choices"] == "_abcabc"
