"""The page on choosing an experiment."""

import json
from urllib.parse import parse_qsl

import pytest
from nudgelab.app.lessons.cases.deck import fingerprint, read_deck
from nudgelab.sim.choice import standard_cases
from playwright.sync_api import expect
from support.servers import ROOT, nudgelab, nudgelab_server
from support.widget import number

pytestmark = pytest.mark.plots_on_demand

PUBLISHED = ROOT / "tests/data/published-cases.json"


@pytest.fixture(scope="module")
def long_deck(tmp_path_factory):
    """A server with 1,000 cases, and their fingerprint."""
    path = tmp_path_factory.mktemp("deck") / "cases.json"
    episodes = json.loads(PUBLISHED.read_text())["episodes"]
    path.write_text(json.dumps({"episodes": [episodes[n % 300] | {"episode_id": str(n)} for n in range(1000)]}))
    with nudgelab_server("--cases", path) as server:
        yield f"{server.url}?view=experiments", fingerprint(read_deck(path))


def choices_table(widget):
    rows = widget.unfold("Where the numbers come from").page.locator("[data-html=choices] tbody tr").all()
    return [[number(text) for text in row.locator("td").all_inner_texts()] for row in rows]


def score(widget, name):
    return number(widget.page.locator(f"[data-score={name}]").text_content())


def notice(widget):
    return widget.page.locator("[data-notice]:visible")


def test_it_opens_with_the_two_coins(open_page, either):
    widget = open_page(f"{either}?view=experiments")
    expect(widget.page.locator("[data-html=choices]")).to_have_count(0)
    assert "but B is the best choice" in widget.press("See V exactly").sentence("case")
    assert "nats" not in widget.page.locator("[data-part=case]").inner_text()
    assert choices_table(widget) == [[0.6931, 0, 0.6931], [0.5004, 0.1927, 0.1927], [0.6931, 0, 0]]
    assert len(widget.drawn("teaching", "bands")["x"]) == 4


def test_the_score_and_the_strip_follow_the_choices_and_clearing_can_be_undone(open_page, served):
    widget, deck = open_page(f"{served}?view=experiments"), standard_cases()
    for name in ("Set X to 0", "Set Y to 1", "Stop"):
        widget.press("Next case").press(name)
    widget.press("Set Y to 0")  # A choice stands once it is made.
    assert widget.query() == {"view": "experiments", "case": "3", "choices": "_acs"}
    yours, chance, best = deck.choice_risks[[0, 1, 2], [0, 2, 3]], deck.risks[:3].mean(1), deck.risks[:3].min(1)
    for shown in (widget, open_page(widget.link())):
        expect(shown.page.locator("[data-score=summary]")).to_have_text(
            f"You did better than guessing on {sum(yours < chance)} of 3 scored cases, "
            f"and made the best choice on {sum(yours == best)}."
        )
        assert score(shown, "score") == pytest.approx((yours - chance).mean(), abs=5.1e-5)
        assert score(shown, "best") == pytest.approx(best.mean(), abs=5.1e-5)
        assert shown.control("button", ", answered").all_inner_texts() == ["1", "2", "3"]
    assert score(widget.press("Clear my choices"), "answered") == 0
    assert score(widget.press("Undo"), "answered") == 3


def test_going_back_loses_no_answer(open_page, served):
    """Back three times and then Next case lost three answers."""
    widget = open_page(f"{served}?view=experiments")
    for _ in range(4):
        widget.press("Next case").press("Set X to 0")
    for _ in range(3):
        widget.page.go_back()
    expect(widget.page.get_by_text("Case 1 of 12", exact=True)).to_be_visible()
    assert widget.settled().press("Next case").query()["choices"] == "_aaaa"


def test_a_case_that_is_not_on_screen_takes_no_choice(open_page, served):
    """With the server slow or stopped, the last case's buttons were scored for the next."""
    widget = open_page("about:blank", settle=False)
    held = []
    widget.page.route("**/case?case=9*", lambda route: held.append(route))
    widget.page.goto(f"{served}?view=experiments&case=1")
    widget.control("button", "Case 9,").click()
    widget.page.locator("[data-letter=a]").click(force=True)
    assert widget.query() == {"view": "experiments", "case": "9"}
    widget.page.unroute("**/case?case=9*")
    assert widget.settled().press("Set Y to 0").query()["choices"] == "_________b"


def test_only_a_finished_deck_says_so(open_page, served):
    """It said "That was the last case" with cases unanswered."""
    widget = open_page(f"{served}?view=experiments&case=12&choices=_aaaa_aaaaaaa")
    progress = widget.page.locator("[data-progress]")
    expect(progress).to_have_text("You have answered 11 of 12.")
    assert widget.press("Go to an unanswered case").press("Stop").query()["choices"] == "_aaaasaaaaaaa"
    expect(progress).to_have_text("You have answered every case.")


def test_a_third_choice_in_the_warm_up_counts_as_none(open_page, served):
    widget = open_page(f"{served}?view=experiments&choices=c")
    expect(widget.page.locator(".verdict")).to_have_count(0)
    expect(widget.control("button", "the warm-up, not answered")).to_be_visible()
    assert widget.press("Glimpse U").sentence("case").startswith("Yes, B")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_every_case_fits_a_projector_before_and_after_the_choice(open_page, served, width, height):
    widget = open_page(f"{served}?view=experiments&theme=projector", viewport={"width": width, "height": height})
    bottom = "(foot) => foot.getBoundingClientRect().bottom + scrollY"
    for case in range(13):
        for changes in {"case": case}, {"choice": "s"}:  # Stopping has the longest verdict.
            widget.page.evaluate("(changes) => nudgelab.act(changes)", changes)
            assert widget.settled().page.locator(".case-foot").evaluate(bottom) <= height, (case, changes)


def test_on_a_phone_the_way_on_is_in_sight_after_a_verdict(open_page, served):
    widget = open_page(f"{served}?view=experiments&case=11", viewport={"width": 375, "height": 667})
    expect(widget.press("Set X to 0").control("button", "Go on")).to_be_in_viewport(ratio=1)
    expect(widget.control("button", "Stop")).to_have_count(0)
    expect(widget.press("Go on").page.locator(".case-head h3")).to_be_in_viewport(ratio=1)
    expect(widget.press("Stop").control("button", "Go to an unanswered case")).to_be_in_viewport(ratio=1)


def test_a_link_names_its_deck_and_is_not_scored_against_another(open_page, served, long_deck):
    address, mark = long_deck
    widget = open_page(f"{address}&case=1").press("Set Y to 0").press("Hand in")
    link = widget.control("textbox", "Link with your work").input_value()
    assert f"deck={mark}" in link
    expect(notice(open_page(link))).to_have_count(0)

    for query in link.partition("&")[2], f"view=experiments&case=1&choices=_{'b' * 13}":
        elsewhere = open_page(f"{served}?{query}")
        expect(notice(elsewhere)).to_contain_text("another set of cases")
        expect(elsewhere.page.locator(":is(.verdict, [data-score], [aria-pressed=true]):visible")).to_have_count(0)
        expect(elsewhere.press("Next case").control("button", "Set X to 0")).to_be_disabled()
        assert elsewhere.query() == dict(parse_qsl(query)) | {"case": "2"}
    elsewhere.press("Clear my choices").press("Dismiss").press("Next case").press("Set X to 0")
    assert elsewhere.query()["choices"] == "_a"


def test_a_released_link_opens_whole_with_a_notice_where_its_deck_cannot_be_told(open_page, served, long_deck):
    address, mark = long_deck
    expect(notice(open_page(f"{served}?view=experiments&choices=abc"))).to_have_count(0)
    widget = open_page(f"{address}&choices=abc&case=3").press("Stop")
    expect(notice(widget)).to_contain_text("does not say which cases")
    assert score(widget, "answered") == 3 and "deck" not in widget.query()
    assert widget.press("They were").query()["deck"] == mark
    expect(notice(widget)).to_have_count(0)


def test_the_strip_copes_with_a_thousand_cases(open_page, long_deck):
    widget = open_page(f"{long_deck[0]}&case=500", width=320).press("Stop")
    assert widget.control("button", ", answered").all_inner_texts() == ["500"]
    widget.type("Case", 1000)
    assert widget.page.locator(".case-strip button").all_inner_texts() == [str(n) for n in range(988, 1001)]
    expect(widget.control("button", "Next case")).to_be_disabled()
    assert widget.page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_teachers_own_cases_are_exported(open_page, tmp_path):
    risks = json.loads(PUBLISHED.read_text())["episodes"][299]["diagnostics"]["action_risks"]
    assert nudgelab("export", "--view", "experiments", "--cases", PUBLISHED, tmp_path / "deck.html").returncode == 0
    widget = open_page(f"{(tmp_path / 'deck.html').as_uri()}?case=300").press("Set Y to 0")
    assert [row[0] for row in choices_table(widget)[:3]] == pytest.approx(risks, abs=5.1e-5)
    assert widget.query()["deck"] == fingerprint(read_deck(PUBLISHED))
