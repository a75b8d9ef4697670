"""`nudgelab mark`, against the library, the page and independent fits."""

import json
from pathlib import Path

import pandas as pd
import pytest
from linearmodels.iv import IV2SLS
from nudgelab import sim
from nudgelab.app.classroom.assignment import link_to, world_for
from nudgelab.app.lessons.cases.deck import fingerprint, read_deck
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.sim.choice import score, standard_cases
from support.frames import tour_quiz
from support.truth import homework_key

DATA = Path(__file__).parents[2] / "data"
URL = "https://example.edu/lab/"


def solved(student):
    world = world_for(student, 0)
    return link_to(URL, world) + "".join(f"&{name}_slope={slope:.3f}" for name, slope in homework_key(world).items())


def test_a_student_who_follows_the_page_with_other_software_gets_full_marks(run, save, load, mark):
    run("assign", save("roster.csv", ["student"], ["s01"], ["s02"]), "out.csv", "--url", URL, "--logs", "logs")
    formulas = {"state": "nudge", "belief": "nudge + belief", "instrument": "[nudge ~ dice]"}
    for row in load("out.csv"):
        log = pd.read_csv(Path("logs", row["log"])).round(6)
        fits = {name: IV2SLS.from_formula(f"distance ~ 1 + velocity + {more}", log) for name, more in formulas.items()}
        slopes = {name: fit.fit().params["nudge"] for name, fit in fits.items()}
        link = row["link"] + "".join(f"&{name}_slope={slope:.2f}" for name, slope in slopes.items())
        marks = mark((row["student"], link))[row["student"]]["homework"]
        assert (marks["right"], marks["out_of"]) == (3, 3)
        assert [each["key"] for each in marks["answers"]] == pytest.approx(list(slopes.values()), abs=1e-4)


@pytest.mark.parametrize("world", [{}, {"noise": 0}, {"who": "coin", "noise": 0}, {"episodes": 30, "cancel": -1}])
def test_the_key_is_the_reports(mark, world):
    link = "/?view=homework&state_slope=1&" + "&".join(f"{name}={value}" for name, value in world.items())
    keys = {each["question"].split()[0]: each["key"] for each in mark(("s01", link))["s01"]["homework"]["answers"]}
    assert keys == pytest.approx({name: key for name, key in homework_key(DEFAULTS | world).items() if key is not None})


def test_tolerance_blanks_and_typos(mark):
    rows = [("near", "/?state_slope=0,14"), ("far", "/?state_slope=0.144&belief_slope=dunno")]
    near, far = mark(*rows).values()
    assert [each["right"] for each in near["homework"]["answers"]] == [True, None, None]
    assert [each["right"] for each in far["homework"]["answers"]] == [False, False, None]
    assert far["notes"] == ['the answer to "belief slope" is not a number: "dunno"']
    assert mark(*rows, flags=["--tolerance", 0.02])["far"]["homework"]["right"] == 1


def test_the_missing_and_those_in_another_world_are_named(run, save, load):
    """The roster is Canvas's gradebook, and the hand-ins spell its names as Canvas's quizzes do."""
    run("assign", DATA / "canvas-gradebook.csv", "out.csv", "--url", URL)
    own, unanswered = solved("One, Student"), load("out.csv")[2]["link"]
    rows = ("Student One", own), ("Student Two", own), ("Student Three", unanswered), ("Guest", solved("Guest"))
    text = run("mark", save("in.csv", ("name", "link"), *rows), "--assigned", "out.csv", "--csv", "marks.csv")
    assert [(row["student"], row["status"], row["homework"]) for row in load("marks.csv")] == [
        ("One, Student", "marked", "3"),
        ("Student Two (line 3)", "unmatched", ""),
        ("Three, Student", "unusable", ""),
        ("Guest (line 5)", "unmatched", ""),
        ("Two, Student", "missing", ""),
        ("Four, Student", "missing", ""),
    ]
    for note in "in the world of One, Student", "Four, Student: handed in nothing", "line 5 names nobody":
        assert note in text
    assert "Student One; Student Two: handed in the same world" in run("mark", "in.csv")


@pytest.mark.parametrize("between", ["\n", " and ", ",", None])
def test_each_kind_of_work_counts_from_its_latest_link(mark, between):
    """A link must not silently take the place of one with other work in it, in one cell or in several rows."""
    links = [f"{URL}?choices=_aaa", solved("s01"), f"{URL}?step=1&guesses=c", f"{URL}?choices=_ccc"]
    entry = mark(*(("s01", cell) for cell in ([between.join(links)] if between else links)))["s01"]
    for kind, link in zip(("homework", "tour", "cases"), links[1:], strict=True):
        assert entry[kind] and entry[kind] == mark(("s01", link))["s01"][kind]
    (note,) = entry["notes"]
    assert "several links for the cases; their order is not known" in note


def test_a_form_of_names_matches_a_roster_of_addresses(run, save, load, mark):
    people = [("Müller", "Zoë", "z@x.edu", "001"), ("Li", "Wei", "w1@x.edu", "002"), ("Li", "Wei", "=w2@x.edu", "=3")]
    save("roster.csv", ("Last name", "First name", "Email address", "ID number", "Grade"), *people)
    run("assign", "roster.csv", "out.csv", "--url", URL)
    rows = load("out.csv")
    assert list(rows[0]) == ["student", "link", "Last name", "First name", "ID number"]
    assert [row["ID number"] for row in rows] == ["001", "002", "'=3"]
    handed = ("Müller, Zoë", solved("z@x.edu")), ("Wei Li", solved("w1@x.edu")), ("=w2@x.edu", rows[2]["link"])
    zoe, wei, numbered = mark(*handed, flags=["--assigned", "out.csv"]).values()
    assert (zoe["assigned_as"], zoe["homework"]["right"], zoe["notes"]) == ("z@x.edu", 3, [])
    assert wei["assigned_as"] == "w1@x.edu" and "world decided" in wei["notes"][0]
    assert (numbered["assigned_as"], numbered["notes"]) == (
        "=w2@x.edu",
        ["line 4 has a homework link with no slopes in it"],
    )
    with pytest.raises(SystemExit, match="the file of links that nudgelab assign wrote"):
        run("mark", "in.csv", "--assigned", "roster.csv")


def test_odd_names_are_known_again_in_the_assigned_file(run, save, mark):
    names = ["=1+1", "a\x1bb", "می\u200cنا", "s01@example.edu"]
    run("assign", save("roster.csv", ["student"], *zip(names)), "out.csv", "--url", URL)
    rows = [(name.removesuffix("@example.edu"), solved(name)) for name in names]
    marked = mark(*rows, flags=["--assigned", "out.csv"]).values()
    assert [(entry["status"], entry["notes"]) for entry in marked] == [("marked", [])] * len(names)


def test_cases_are_scored_as_the_library_scores_them(run, mark):
    cases = standard_cases()
    choices = cases.world_information.argmax(axis=1)
    marks = mark(("s01", "/?choices=s" + "".join("abc"[choice] for choice in choices)))["s01"]["cases"]
    expected = score(cases, choices)
    assert (marks["right"], marks["out_of"]) == (expected.best_choices, expected.cases)
    assert marks["score"] == pytest.approx(expected.mean)
    (tie,) = (number for number, scored in enumerate(cases.scored, 1) if not scored)
    assert f"Of the 12 cases, the mark leaves out 1 near tie (case {tie})." in run("mark", "in.csv")


def test_choices_are_marked_only_against_their_own_deck(run, mark):
    run("cases", "make", "deck.json", "--count", 18)
    deck = read_deck("deck.json")
    row = "s01", f"/?deck={fingerprint(deck)}&choices=_" + "".join("abc"[best] for best in deck.risks.argmin(axis=1))
    entry = mark(row)["s01"]
    assert entry["cases"] is None and "give --cases" in entry["notes"][0]
    assert mark(row, flags=["--cases", "deck.json"])["s01"]["cases"]["right"] == 12


def test_predictions_in_new_and_released_links(mark):
    key = {step: tour_quiz(step, seed=3).key.letters[0] for step in (1, 2, 4)}
    wrong = "a" if key[2] != "a" else "b"
    new, old = mark(("new", f"/?seed=3&guesses={key[1]}{wrong}s"), ("old", f"/?seed=3&step=4&guess={key[4]}")).values()
    assert [each["right"] for each in new["tour"]["answers"][:4]] == [True, False, None, None]
    assert (old["tour"]["right"], old["tour"]["out_of"]) == (1, 12)


def test_predictions_are_marked_in_the_world_that_the_tour_kept(mark):
    links = {"began": "walls=false", "explored": "tour_walls=false", "usual": "tour_walls=true&walls=false"}
    marked = mark(*((name, f"/?guesses=_____b&{query}") for name, query in links.items()))
    assert [entry["tour"]["right"] for entry in marked.values()] == [1, 1, 0]


def test_games_in_a_batch_end_as_on_the_page(mark):
    games = [([-3, 1, 2, 3], 0), ([0, 0, 0, 0, 1], 0), ([-3, -2, 2, 3], 4), ([-3, 1, 2, 3, -2, 2.5, 1.5, -1], 0)]
    marked = mark(*((place, f"/?seed={seed}&own={','.join(map(str, own))}") for place, (own, seed) in enumerate(games)))
    for entry, (own, seed) in zip(marked.values(), games, strict=True):
        after = sim.spend(own=own, seed=seed, rounds=len(own) // 4).after
        worst = {name: round(float(ensemble.worst), 2) for name, ensemble in after.items()}
        rank = 1 + sum(error < worst["own"] for error in worst.values())
        assert entry["game"] == {"rounds": len(own) // 4, "worst": after["own"].worst, "rank": rank, "players": 4}


def test_the_classs_slips_and_names_that_stay_text(run, save, load):
    names = ["=cmd()", "\x1b[31m", "学生"]
    save("in.csv", ("student", "link"), *zip(names, ["/?choices=_ba", "/?choices=_b", "/?choices=_a"], strict=True))
    first = json.loads(run("mark", "in.csv", "--json"))["questions"][0]
    assert list(first.values()) == ["cases", "case 1", 1, 2, 0, "Y=0"]
    assert "\x1b" not in run("mark", "in.csv", "--csv", "marks.csv")
    assert [row["student"] for row in load("marks.csv")] == ["'=cmd()", "\\x1b[31m", "学生"]
    for flags, cause in (["marks.csv"], "exists already"), (["in.csv", "--force"], "one of the inputs"):
        with pytest.raises(SystemExit, match=cause):
            run("mark", "in.csv", "--csv", *flags)
