"""A teacher's own lesson, from her file to her marks."""

import csv
import json
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from nudgelab import sim
from nudgelab.app.classroom.assignment import world_for
from nudgelab.app.cli.main import main
from nudgelab.app.page.lessons import load_lesson
from playwright.sync_api import expect
from support.hall import fetch, live_server
from support.servers import ROOT, nudgelab_server

pytestmark = pytest.mark.plots_on_demand

FIXTURE = ROOT / "tests/data/lessons/version-1.toml"
WORDS = "Größe, <b>x</b> ~c. & 100% =Wind"


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    file = shutil.copy(FIXTURE, tmp_path_factory.mktemp("week") / "week7.toml")
    with nudgelab_server("--lesson", str(file)) as server:
        server.file = file
        yield server
        assert "Traceback" not in server.output, server.output


def recap(widget):
    expect(widget.page.locator(".tour-recap")).to_have_attribute("aria-busy", "false")
    rows = widget.page.locator(".tour-recap tbody tr").all()
    return [[cell.replace("\xa0", " ") for cell in row.locator("td:visible").all_inner_texts()] for row in rows]


def test_each_kind_of_step_then_the_recap_and_then_a_changed_file(open_page, week):
    widget = open_page(f"{week.url}?step=1").press("More than 1").press("Step 3", "link").press("Less than 0.3")
    page = widget.page
    assert widget.sentence("tour").startswith("Not quite: it is B.")
    widget.press("Next step", "link").control("textbox", "Your answer").fill(WORDS)
    widget.press("Next step", "link").control("textbox", "Your answer").fill("1.0.5")
    expect(page.locator(".tour-story")).to_contain_text("<b>Tags</b> stay text")
    expect(widget.press("Check").page.locator(".verdict:visible")).to_have_count(0)
    widget.control("textbox", "Your answer").fill("1,05")
    page.keyboard.press("Enter")
    assert widget.sentence("tour").startswith("Right: it is 1.08.")
    widget.press("Next step", "link").press("Weiß nicht")
    assert Axe().run(page).response["violations"] == []
    widget.press("Next step", "link").control("link", "Next step").click()
    rows = [
        ["✓ C: More than 1 m", "C: More than 1 m"],
        ["Not answered", ""],
        ["✗ A: Less than 0.3 m", "B: From 0.3 to 1 m"],
        [WORDS, ""],
        ["✓ 1,05", "1.08"],
        ["C: Weiß nicht", ""],
    ]
    assert recap(widget) == rows and Axe().run(page).response["violations"] == []
    expect(page.locator("[data-undo]:visible")).to_have_count(0)

    top, *steps = (text := week.file.read_text(encoding="utf-8")).split("[[step]]")
    try:
        week.file.write_text("[[step]]".join([top, *reversed(steps)]).replace("Eher ja", "Wohl"), encoding="utf-8")
        page.goto(widget.link())
        changed, *others = recap(widget)
        assert "changed" in changed[0] and others == rows[-2::-1]
        week.file.write_text(text.replace("{true_effect}", "{true_efect}"), encoding="utf-8")
        page.reload()
        expect(page.locator("[data-notice]")).to_contain_text('week7.toml, step 3 ("too-keen")')
        assert recap(widget)[1:] == others and str(week.file.parent) not in page.content()
    finally:
        week.file.write_text(text, encoding="utf-8")


def test_what_is_copied_as_a_step_is_a_step(open_page, week, tmp_path):
    widget, copied = open_page(f"{week.url}?cancel=1.5&theme=dark&guesses=a").press("Share"), []
    for place in "plot=sweep&step=0", None:
        if place:
            widget.control("combobox", "Show").select_option(place)
        else:
            widget.press("Guided tour", "link")
        copied.append(widget.press("Copy as a step").control("textbox", "Step, to paste").input_value())
    (file := tmp_path / "pasted.toml").write_text("".join(copied), encoding="utf-8")
    own, ours = load_lesson(file).steps
    assert (own.show["plot"], own.show["cancel"], "noise" in own.show) == ("sweep", 1.5, False)
    assert ours.origin == "what-the-log-says"


def test_assigned_it_reveals_nothing_and_is_marked_in_her_world(open_page, week, tmp_path, capsys):
    (roster := tmp_path / "roster.csv").write_text("student\ns03\n")
    links, flags = tmp_path / "links.csv", ["--lesson", str(week.file)]
    main(["assign", str(roster), str(links), "--url", week.url, *flags])
    link = list(csv.reader(links.read_text(encoding="utf-8-sig").splitlines()))[1][1]
    widget, world = open_page(link, width=375), world_for("s03", 0)
    expect(widget.page.locator(".tour-question")).to_contain_text(
        f"{sim.analyse(**world).fits['state'].slope:.2f}".replace("-", "−")
    )
    widget.press("Less than 0.5").press("From 0.5" if sim.analyse(**world).true_effect <= 1 else "More than 1")
    expect(widget.page.locator(".verdict:visible, .tick:visible, [data-undo]:visible")).to_have_count(0)
    widget.press("Step 4", "link").control("textbox", "Your answer").fill(WORDS)
    widget.press("Step 5", "link").control("textbox", "Your answer").fill("1.1")
    with widget.page.expect_download() as download:
        widget.press("Download this log")
    first = sim.make_log(**world | {"friction": 0.7}).distance[0]
    assert float(download.value.path().read_text().splitlines()[1].split(",")[4]) == pytest.approx(first, abs=1e-5)
    assert widget.page.evaluate("document.documentElement.scrollWidth") <= 375

    widget.page.goto(link)
    widget.press("Continue").control("link", "Recap").click()
    assert [len(row) for row in recap(widget)] == [1] * 6
    widget.control("button", "Hand in").click()
    (hand_ins := tmp_path / "in.csv").write_text(
        f'student,link\ns03,"{widget.control("textbox", "Link with your work").input_value()}"\n'
    )
    capsys.readouterr()
    main(["mark", str(hand_ins), "--assigned", str(links), "--json", *flags])
    (entry,) = json.loads(capsys.readouterr().out)["students"]
    assert (entry["lesson"]["right"], entry["lesson"]["out_of"], entry["notes"]) == (2, 4, [])
    assert entry["lesson"]["unmarked"] == {"your-field": WORDS, "meinung": ""}


def test_in_the_hall_numbers_words_and_a_question_of_the_moment(open_page, tmp_path):
    file = shutil.copy(FIXTURE, tmp_path / "week7.toml")
    with live_server(tmp_path, "--lesson", str(file)) as server:
        screen = open_page(server.link).page
        phone = open_page(server.url, width=320, settle=False).page
        screen.get_by_role("button", name="Close").click()
        heard, tally = [], screen.get_by_role("region", name="The tally")
        phone.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
        phone.reload()

        def press(name):
            screen.get_by_role("button", name=name, exact=True).click()

        def send(text):
            phone.get_by_role("textbox").fill(text)
            phone.get_by_role("button", name="Send").click()
            expect(phone.locator("[data-receipt]")).to_contain_text("counts")
            press("Show the tally")

        screen.get_by_role("link", name="Step 5").click()
        send("1,1")
        expect(tally.get_by_role("img")).to_be_in_viewport(ratio=1)
        expect(phone.get_by_role("img")).to_be_visible()
        assert heard and not any("1.08" in text or "1.076" in text for text in heard)
        expect(screen.locator(".live-bins u")).to_have_count(0)
        press("Reveal")
        for page in screen, phone:
            expect(page.locator(".live-truth")).to_contain_text("1.08")
        expect(phone.locator("[data-receipt]")).to_contain_text("which is right")
        assert Axe().run(phone).response["violations"] == []

        screen.evaluate("nudgelab.act({ step: 4 })")
        send(WORDS)
        expect(tally.get_by_role("listitem")).to_have_text(WORDS)

        press("Ask the class")
        screen.get_by_role("dialog").get_by_role("textbox").fill("=<i>Sure</i>?")
        press("A to C")
        expect(phone.get_by_text("=<i>Sure</i>?")).to_be_visible()
        screen.reload()
        phone.get_by_role("radio").nth(2).click()
        expect(screen.locator(".live-count")).to_contain_text("1 voted")
        press("Done")
        expect(phone.get_by_role("heading", level=2)).to_contain_text("Step 4")

        file.write_text(FIXTURE.read_text(encoding="utf-8").replace("a wind in", "a cause in"), encoding="utf-8")
        screen.reload()
        expect(phone.get_by_text("Name a cause in")).to_be_visible()
        cookie = "; ".join(f"{each['name']}={each['value']}" for each in screen.context.cookies())
        saved = fetch(f"{server.url}lesson/tallies.csv", Cookie=cookie).text.removeprefix("\ufeff")
        rows = [row for row in csv.DictReader(saved.splitlines()) if row["votes"] != "0"]
        assert [(row["question"], row["letter"], row["option"], row["right"]) for row in rows] == [
            ("Step 5", "", "1.1", "1"),
            ("Step 4", "", WORDS, ""),
            ("Asked 1", "C", "", ""),
        ]
        assert rows[-1]["wording"] == "'=<i>Sure</i>?"
        for page in screen, phone:
            page.close()
    with live_server(tmp_path, "--lesson", str(file), port=server.port) as again:
        assert "its 3 votes" in again.output
