"""Assigning a teacher's own lesson, and marking it after she has changed it."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from nudgelab import sim
from nudgelab.app.lessons.lesson import WORLD
from nudgelab.app.page.lessons import built_in, load_lesson
from nudgelab.app.page.links import read_link

URL = "https://example.edu/lab/"
STEPS = {
    "effect": 'question = "How far?"\nanswer = "true_effect"\nwithin = 0.01',
    "keen": 'show = "?cancel=2"\nquestion = "Which?"\noptions = ["Low", "High"]\nanswer = "slope_state"\nedges = [0.6]',
    "view": 'question = "Agree?"\noptions = ["Yes", "No"]',
    "why.so": 'question = "Why?"',
}


def write_lesson(steps):
    Path("week.toml").write_text("".join(f'[[step]]\nname = "{name}"\n{keys}\n' for name, keys in steps.items()))


@pytest.fixture
def handed_in(run, save, load):
    """Each of two students answers rightly in her own world."""
    write_lesson(STEPS)
    run("assign", save("roster.csv", ["student"], ["s01"], ["s02"]), "out.csv", "--url", URL, "--lesson", "week.toml")
    checks, rows = {step.name: step.check for step in load_lesson(Path("week.toml")).steps}, []
    for row in load("out.csv"):
        values = read_link(parse_qsl(urlsplit(row["link"]).query))[0]
        world = {name: values[name] for name in WORLD}
        effect = f"{sim.analyse(**world).true_effect:.2f}".replace(".", "~c")
        keen = "b" if round(sim.analyse(**world | {"cancel": 2}).fits["state"].slope, 2) >= 0.6 else "a"
        given = [f"effect.typed.{effect}", f"keen.{checks['keen']}.{keen}", f"view.{checks['view']}.b"]
        given.append("why~pso.typed.=SUM(A1)~c Café\n~tc")
        rows.append((row["student"], f"{row['link']}&responses={quote(','.join(given))}"))
    return rows


def test_each_is_marked_in_her_own_world_and_her_words_go_into_the_gradebook(run, save, load, handed_in):
    flags = ["--assigned", "out.csv", "--lesson", "week.toml"]
    run("mark", save("in.csv", ("student", "link"), *handed_in), *flags, "--csv", "marks.csv")
    for row in load("marks.csv"):
        assert (row["status"], row["lesson"], row["lesson_out_of"], row["notes"]) == ("marked", "2", "2", "")
        assert row["lesson_missed"] == ""
        assert (row["answer_view"], row["answer_why.so"]) == ("B", "'=SUM(A1), Café ~c")
    run("mark", "in.csv", *flags, "--into", "roster.csv", "--csv", "book.csv")
    assert list(load("book.csv")[0].values()) == ["s01", "2", "B", "'=SUM(A1), Café ~c"]


def test_a_link_with_an_easier_world_is_marked_in_the_assigned_one(mark, handed_in):
    link = handed_in[0][1].partition("&responses")[0] + "&start=&responses=effect.typed.1~p44"
    entry = mark(("s01", link), flags=["--assigned", "out.csv", "--lesson", "week.toml"])["s01"]
    assert entry["lesson"]["answers"][0]["right"] is False


def test_rewording_and_reordering_lose_nothing(mark, handed_in):
    write_lesson({name: keys.replace('question = "', 'question = "Now: ') for name, keys in reversed(STEPS.items())})
    entry = mark(*handed_in, flags=["--lesson", "week.toml"])["s01"]
    assert (entry["lesson"]["right"], entry["notes"]) == (2, [])


def test_answers_to_steps_that_are_gone_or_changed_are_named_and_not_guessed(mark, handed_in):
    write_lesson({"keen": STEPS["keen"].replace('"Low", "High"', '"High", "Low"'), "effect": STEPS["effect"]})
    entry = mark(*handed_in, flags=["--lesson", "week.toml"])["s01"]
    assert [each["question"] for each in entry["lesson"]["answers"]] == ["effect"]
    for name in "keen", "view", "why.so":
        assert sum(json.dumps(name) in note for note in entry["notes"]) == 1


def test_without_the_file_nothing_is_marked_and_the_flag_is_named(mark, handed_in):
    entry = mark(*handed_in)["s01"]
    assert entry["lesson"] is None and "--lesson" in entry["notes"][0]


def test_a_lesson_of_ours_needs_no_file_and_the_homework_keeps_its_links(run, save, load, mark):
    roster, links = save("roster.csv", ["student"], ["s01"]), []
    for flags in [], ["--lesson", "homework"], ["--lesson", "tour"]:
        run("assign", roster, "out.csv", "--url", URL, "--force", *flags)
        links.append(load("out.csv")[0]["link"])
    entry = mark(("s01", f"{links[2]}&responses=the-back-door.{built_in('tour').steps[8].check}.b"))["s01"]
    assert links[0] == links[1] and (entry["lesson"]["right"], entry["lesson"]["out_of"]) == (1, 12)
