"""A teacher's screen and a phone, each in a real browser."""

import re
from itertools import product

import pytest
from axe_playwright_python.sync_playwright import Axe
from nudgelab.sim.play import BALLS
from playwright.sync_api import expect
from support.frames import tour_quiz, words_of
from support.hall import live_server
from support.layout import covered_controls, small_text

pytestmark = pytest.mark.plots_on_demand

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "reduced_motion": "reduce", "settle": False}
OUTAGE = ("WebSocket", "ERR_CONNECTION", "bokeh", "websocket")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with live_server(tmp_path_factory.mktemp("state")) as it:
        yield it


def start(open_page, server, **options):
    """Her screen, once the clicker has put the QR code away."""
    teacher = open_page(server.link, reduced_motion="reduce", **options)
    expect(teacher.page.get_by_role("dialog")).to_contain_text(f"127.0.0.1:{server.port}")
    teacher.page.keyboard.press("PageDown")
    return teacher


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def command_boxes(screen):
    return [button.bounding_box() for button in screen.locator(".live-commands:visible button").all()]


def check_access(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:160]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert small_text(page) == []


def check_evidence_is_clear_of_the_tally(page, evidence):
    for width, height in ((1024, 768), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        box, tally = page.locator(evidence).bounding_box(), page.get_by_role("region", name="The tally").bounding_box()
        assert box["y"] + box["height"] <= tally["y"]


def test_two_votes_and_her_own_choice_as_the_reveal(open_page, server):
    screen, phone = start(open_page, server).page, open_page(server.url, **PHONE).page
    receipt, asked = phone.locator("[data-receipt]"), tour_quiz(1)
    expect(screen.get_by_role("dialog")).to_be_hidden()
    expect(phone.get_by_text(words_of(asked.question))).to_be_visible()
    for letter, option in zip("AB", asked.options.values(), strict=False):
        phone.get_by_role("radio", name=words_of(option)).tap()
        expect(receipt).to_contain_text(f"for {letter} counts")
    phone.reload()
    expect(phone.get_by_role("radio", name=words_of(asked.options["b"]))).to_be_checked()
    check_access(phone)
    expect(screen.locator(".live-count")).to_have_text("1 voted · 1 here")
    boxes = command_boxes(screen)
    screen.get_by_role("button", name="Show the tally").dblclick()
    expect(screen.get_by_role("button", name="Hide the tally")).to_be_visible()
    expect(phone.get_by_role("radio")).to_have_count(0)
    assert command_boxes(screen) == boxes
    press(screen, "Vote again")
    phone.get_by_role("radio").nth("abc".index(asked.key.letters)).tap()
    expect(receipt).to_contain_text("counts")
    press(screen, "Show the tally")
    expect(screen.get_by_role("region", name="The tally")).to_contain_text("Second vote")
    check_evidence_is_clear_of_the_tally(screen, "[data-part=tour]")
    check_access(screen)
    press(screen, "Vote again")
    expect(phone.get_by_role("radio")).to_have_count(3)
    screen.locator("[data-part=tour]").get_by_role("button", name=words_of(asked.options["a"])).click()
    expect(phone.get_by_text(words_of(asked.why))).to_be_visible()
    expect(phone.get_by_role("heading", level=2)).to_be_focused()
    expect(receipt).to_have_text(
        f"Your last vote was {asked.key.letters.upper()}, which is right."
    )  # Nobody voted this time.
    expect(screen.get_by_role("button", name="Reveal").first).to_be_disabled()
    assert command_boxes(screen) == boxes
    check_access(phone)
    screen.get_by_text("More", exact=True).click()
    with screen.expect_download() as saved:
        press(screen, "Save the tallies as CSV", "link")
    assert saved.value.path().read_text().count("Step 1") == 6
    assert server.link.partition("key=")[2] not in screen.content() + screen.url + screen.evaluate("document.cookie")
    screen.keyboard.press("Escape")
    screen.keyboard.press("PageDown")
    expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 2")
    press(screen, "Show the tally")
    press(screen, "Reveal")
    expect(phone.get_by_text(words_of(tour_quiz(2).why))).to_be_visible()
    expect(screen.get_by_role("region", name="The tally")).to_be_in_viewport(ratio=1)
    check_evidence_is_clear_of_the_tally(screen, "[data-part=tour]")
    press(screen, "Vote again")
    expect(phone.get_by_role("radio")).to_have_count(3)
    expect(screen.locator("[data-undo]")).to_be_hidden()

    # A second window leaves the phones alone until it takes over, and a reload changes nothing.
    with screen.expect_popup() as opened:  # As in a duplicated tab, it has a copy of the first one's storage.
        screen.evaluate("void open('?step=2')")
    second = opened.value
    expect(second.get_by_role("button", name="Take over")).to_be_visible()
    screen.reload()
    expect(screen.get_by_role("button", name="Show the tally")).to_be_enabled()
    expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 2")

    # Taking over gives away nothing that she looked at there.
    press(second, "Show the answer")
    second.keyboard.press("PageDown")
    press(second, "Show the answer")
    press(second, "Take over")
    expect(second.get_by_role("button", name="Reveal")).to_be_enabled()
    expect(second.locator("[data-undo]:visible, [data-draft]:visible")).to_have_count(0)
    expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 2")

    # Meanwhile her phone is out of reach, and the class moves on.
    phone.evaluate("WebSocket.prototype.send = () => {}")
    phone.get_by_role("radio").first.tap()
    second.evaluate("nudgelab.act({ step: 3 })")
    expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 3")
    expect(phone.get_by_role("alert")).to_have_text("Step 2: your vote for A arrived too late to count.")
    expect(screen.get_by_role("button", name="Take over")).to_be_visible()
    assert command_boxes(screen) == []
    phone.get_by_role("radio").first.tap()
    phone.reload()
    expect(receipt).to_contain_text("for A counts")


def test_every_slide_fits_under_the_strip(open_page, server):
    teacher = start(open_page, server)
    for first, (width, height) in enumerate([(1280, 720), (1024, 768)], 1):
        teacher.page.set_viewport_size({"width": width, "height": height})
        for step, guess in product(range(first, 13, 2), ("none", "a")):
            for changes in ({"step": step, "theme": "projector"}, {"guess": guess}):
                teacher.page.evaluate("(changes) => nudgelab.act(changes)", changes)
            size = teacher.settled().page.evaluate(
                "['Width', 'Height'].map((n) => document.documentElement['scroll' + n])"
            )
            assert size == [width, height], (step, guess)
    teacher.page.evaluate("nudgelab.act({ step: 8 })")
    press(teacher.page, "Explore this", "link")
    strip, card = (teacher.page.locator(each).bounding_box() for each in (".live-strip", "[data-section=study]"))
    assert card["y"] >= strip["height"]


@pytest.mark.plots
def test_the_class_plays_and_then_the_coin(open_page, server):
    screen, phone = start(open_page, server).page, open_page(server.url, **PHONE)
    press(screen, "Be the operator", "link")
    screen.evaluate("nudgelab.act({ friction: 0.2, walls: false })")
    expect(phone.page.get_by_text(f"Ball 1 of {BALLS}")).to_be_visible()
    expect(phone.page.locator(".wall:visible")).to_have_count(0)
    expect(screen.locator("[data-class-plot]")).to_have_attribute("aria-busy", "false")
    for ball in range(BALLS):
        if ball == 4:
            phone.page.reload()
            # Her own demonstration, in another world, neither ends the class's game nor changes it.
            screen.evaluate("nudgelab.act({ friction: 1, walls: true, rolls: Array(10).fill(0), tossed: true })")
            expect(screen.get_by_text("another world")).to_be_visible()
        phone.settled().slide("Your nudge", ball / 10 - 0.45).press("Nudge")
        expect(phone.page.get_by_text(f"Ball {ball + 1} ended").first).to_be_visible()
    check_access(phone.page)
    log = screen.get_by_role("region", name="The class’s log")
    expect(log).to_contain_text("The class’s log says")
    expect(log.locator("[data-plot]")).to_have_accessible_name(re.compile("for 10 balls"))
    expect(log.locator("canvas").first).to_be_attached()
    press(screen, "Let a coin nudge")
    for each in (log, phone.page.locator("main")):
        expect(each).to_contain_text(re.compile(r"The coin’s log says.*adds 1\.65"))  # (1 - exp(-0.2 * 2)) / 0.2
    check_access(screen)
    screen.on("dialog", lambda question: question.accept())
    press(screen, "Play again")
    expect(phone.page.get_by_text(f"Ball 1 of {BALLS}")).to_be_visible()
    expect(phone.page.locator(".wall:visible")).to_have_count(2)
    expect(screen.get_by_text("another world")).to_be_hidden()


def test_a_vote_made_while_the_server_is_down_counts_when_it_is_back(open_page, tmp_path):
    with live_server(tmp_path) as first:
        screen = start(open_page, first, expect_errors=OUTAGE).page
        phone = open_page(first.url, **PHONE, expect_errors=OUTAGE).page
        press(screen, "Which experiment?", "link")
        phone.get_by_role("radio").first.wait_for()
        first.process.kill()
    for option in phone.get_by_role("radio").all():
        expect(option).to_be_in_viewport(ratio=1)
    expect(screen.locator("[data-warning]")).to_contain_text(re.compile(r"\w"))
    assert covered_controls(screen) == []
    phone.get_by_role("radio").nth(1).tap()
    expect(phone.locator("[data-receipt]")).to_have_text("Sending your vote…")
    with live_server(tmp_path, port=first.port):
        expect(phone.locator("[data-receipt]")).to_contain_text("counts")
        expect(screen.locator(".live-count")).to_contain_text("1 voted")
        folder = next(tmp_path.rglob("*.json")).parent
        away = folder.rename(tmp_path / "away")
        phone.get_by_role("radio").first.tap()
        expect(screen.locator("[data-warning]")).to_contain_text("cannot be written")
        away.rename(folder)
        phone.get_by_role("radio").nth(1).tap()
        expect(screen.locator("[data-warning]")).to_be_empty()
        screen.keyboard.press("PageDown")
        expect(phone.locator("[data-receipt]")).to_have_text("You voted B, which is right.")
        for page in screen, phone:
            expect(page.locator(".verdict:visible")).to_have_text(re.compile("^B is the best choice"))
        expect(phone.get_by_role("table")).to_be_in_viewport(ratio=1)
        press(screen, "Show the tally")
        check_evidence_is_clear_of_the_tally(screen, ".case-board")
        screen.keyboard.press("PageDown")
        expect(phone.get_by_role("heading", level=2)).to_contain_text("Case 1")
        check_access(phone)
        press(screen, "Show the tally")
        expect(phone.get_by_role("table")).to_be_in_viewport(ratio=1)
        screen.on("dialog", lambda question: question.accept())
        screen.get_by_text("More", exact=True).click()
        press(screen, "Begin a new class")
        expect(screen.get_by_role("dialog")).to_be_visible()
        assert screen.evaluate("nudgelab.state.choices") == ""
        expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 1")
