"""Lesson files: what they may hold, and the faults that each get a plain message."""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from nudgelab import sim
from nudgelab.app.cli.main import main
from nudgelab.app.errors import UserError
from nudgelab.app.lessons.figures import figure, sources_at
from nudgelab.app.lessons.lesson import BUILT_IN, settings_at, start_of
from nudgelab.app.lessons.lesson_file import built_in_text
from nudgelab.app.lessons.quiz import quiz
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.jobs import SLOW_MS
from nudgelab.app.page.lessons import built_in, lessons_with, load_lesson
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS, PLOTS, SPECS, opened
from support.claims import figures_in
from support.frames import frames, slide, words_of
from support.servers import ROOT

FIXTURE = ROOT / "tests/data/lessons/version-1.toml"
CHOICE = {"name": "q", "question": "Which?", "options": ["Low", "Middle", "High"]}


@pytest.fixture
def lesson(tmp_path):
    def lesson(*steps):
        tables = ["".join(f"{key} = {json.dumps(value)}\n" for key, value in step.items()) for step in steps]
        (path := tmp_path / "week.toml").write_text("".join(f"[[step]]\n{table}" for table in tables))
        return load_lesson(path)

    return lesson


def asked(step, **values):
    return quiz(step, settings_at(step, values))


def test_a_file_of_version_1_opens_whole():
    steps = load_lesson(FIXTURE).steps
    assert [step.kind for step in steps] == ["choice", "choice", "choice", "text", "number", "opinion", "slide"]
    assert words_of(asked(steps[1]).question) == "Will a longer log help?" and asked(steps[1]).key.letters == "c"
    keen = sim.analyse(cancel=1.5)
    assert figures_in(asked(steps[2]).why) == [keen.fits["state"].slope, keen.true_effect]
    assert asked(steps[2]).key.letters == "b" and 0.3 < keen.fits["state"].slope < 1
    assert asked(steps[4]).key.figure == pytest.approx((1 - 2.718281828**-1.4) / 0.7)


@pytest.mark.parametrize("change", [lambda text: b"\xef\xbb\xbf" + text, lambda text: text.replace(b"\n", b"\r\n")])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(tmp_path, change):
    (path := tmp_path / "week.toml").write_bytes(change(FIXTURE.read_bytes()))
    assert list(map(vars, load_lesson(path).steps)) == list(map(vars, load_lesson(FIXTURE).steps))


@pytest.mark.parametrize("name", BUILT_IN)
def test_our_lessons_pass_a_teachers_checks_and_are_written_out_as_they_are(tmp_path, name):
    (path := tmp_path / "copy.toml").write_text(built_in_text(name), encoding="utf-8")
    assert len(load_lesson(path).steps) == len(built_in(name).steps)
    main(["lesson", str(path), "--from", name, "--force"])
    assert list(map(vars, load_lesson(path).steps)) == list(map(vars, built_in(name).steps))


def test_the_example_in_the_comments_works(tmp_path):
    main(["lesson", str(path := tmp_path / "week.toml")])
    example = re.search(r"^# \[\[step\]\]\n(?:# .+\n)+", text := path.read_text(encoding="utf-8"), re.MULTILINE)[0]
    path.write_text(text + example.replace("# ", ""), encoding="utf-8")
    assert load_lesson(path).steps[-1].kind == "choice" and len(tomllib.loads(text)["step"]) == 12


@pytest.mark.parametrize(
    "flags", [[], ["--rounds=1", "--question=1.5", "--episode=3"], ["--own=1,2,3,0,1", "--rounds=2", "--noise=0"]]
)
def test_every_readout_of_report_can_be_quoted(capsys, flags):
    flags = [*flags, "--first-nudges=4", "--seed=3", "--episodes=200"]
    main(["report", "--json", "--bootstrap", *flags, *([] if len(flags) > 3 else ["--study"])])
    report = json.loads(capsys.readouterr().out)
    given = {name.strip("-").replace("-", "_"): json.loads(f"[{text}]") for name, text in (f.split("=") for f in flags)}
    values = opened({name: value if name == "own" else value[0] for name, value in given.items()})
    unplayed = {name for name, value in report.items() if value is None and name.startswith("worst_")}
    names = report.keys() - unplayed - {"own_rounds"}
    assert names <= sources_at(values).keys()
    assert {name: figure(name, values) for name in names} == pytest.approx({name: report[name] for name in names})


@pytest.mark.parametrize(
    ("edges", "letter"), [([1.44, 2], "b"), ([1, 1.44], "b"), ([1.441, 2], "a"), ([1, 1.439], "c"), ([1.44], "b")]
)
def test_an_edge_is_held_against_the_figure_as_shown(lesson, edges, letter):
    options = CHOICE["options"][: len(edges) + 1]
    (step,) = lesson(CHOICE | {"options": options, "answer": "true_effect", "edges": edges}).steps
    assert asked(step).key.letters == letter


def test_a_share_is_asked_in_percent_and_a_number_is_said_closely_enough(lesson):
    share, close = lesson(
        {"name": "a", "question": "?", "answer": "unexplained_belief", "within": 2},
        {"name": "b", "question": "?", "answer": "true_effect", "within": 0.0005},
    ).steps
    percent = round(100 * sim.analyse().unexplained_belief)
    assert asked(share).key.accepts(f"{percent} %") and not asked(share).key.accepts(str(percent / 100))
    assert asked(close).key.accepts(asked(close).answer) and not asked(close).key.accepts("1.44")


def test_what_show_leaves_out_is_where_the_page_starts(lesson):
    own, ours = lesson({"story": "{gust} {cancel}", "show": "?cancel=1"}, {"use": "the-hidden-cause"}).steps
    start = {"start": start_of(DEFAULTS | {"gust": 0.5, "cancel": -1, "who": "coin"}), "gust": 0.1}
    assert words_of(asked(own, **start).story) == "0.5 1"
    # The story of ours has an operator who works against the wind.
    assert [settings_at(ours, start)[name] for name in ("gust", "cancel", "who")] == [0.5, 1, "operator"]


def test_a_teachers_words_stay_text(lesson):
    attack = "<img src=x onerror=alert(1)> [a](javascript:alert(1)) {{slope_state}} </script>"
    (step,) = lesson(CHOICE | {"story": attack, "why": attack, "options": [attack, "*b*"]}).steps
    for html in asked(step).story, asked(step).why, asked(step).options["a"]:
        assert not re.search("<(?!/?p>)", html) and "{slope_state}" in html
    assert asked(step).options["b"] == "<em>b</em>"


def test_keys_beside_use_can_change_the_kind_of_step(lesson):
    changes = [{"within": 0.1}, {"question": ""}, {"answer": "a"}, {"answer": ""}, {"options": [], "answer": ""}]
    steps = lesson(*({"use": "what-the-log-says", "name": f"n{n}"} | each for n, each in enumerate(changes))).steps
    assert [step.kind for step in steps] == ["number", "slide", "choice", "opinion", "text"]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"use": "more-date"}, '"more-data"'),
        ({"title": "T", "storey": "x"}, '"story"'),
        ({"story": "{slope_stat}"}, '"slope_state"'),
        ({"story": "{worst_random}"}, "rounds"),
        ({"title": "{slope_state}"}, "title"),
        ({"show": "?plot=swep"}, '"sweep"'),
        ({"show": "https://example.edu/?nosie=1"}, '"noise"'),
        ({"show": "?noise=7"}, "0 to 1.5"),
        ({"show": "?step=3"}, "use"),
        ({"show": "?episode=50&episodes=30"}, "29"),
        ({"use": "more-data", "show": "?noise=0"}, "noise"),
        ({}, "empty"),
        ({"question": "Why?"}, "name"),
        ({"name": "q", "options": ["a", "b"]}, "no question"),
        (CHOICE | {"options": ["only"]}, "2 to 5"),
        (CHOICE | {"options": list("123456")}, "2 to 5"),
        (CHOICE | {"options": "a, b"}, "list"),
        (CHOICE | {"answer": "d"}, "3 options"),
        (CHOICE | {"answer": 2}, "letter"),
        (CHOICE | {"answer": "High"}, "letter"),
        (CHOICE | {"answer": "slope"}, "did you mean"),
        (CHOICE | {"answer": "slope_state"}, "2 edges"),
        (CHOICE | {"answer": "slope_state", "edges": [1, 0.5]}, "rise"),
        (CHOICE | {"answer": "slope_state", "edges": ["0.5", "1"]}, "numbers"),
        (CHOICE | {"answer": "wall_share", "edges": [0.1, 0.5]}, "percent"),
        (CHOICE | {"answer": "b", "edges": [0.5, 1]}, "figure"),
        (CHOICE | {"answer": "slope_wind", "edges": [0.5, 1], "show": "?noise=0"}, "no value"),
        (CHOICE | {"answer": "slope_state", "within": 0.1}, "leave out"),
        ({"name": "q", "question": "?", "answer": "slope_state"}, "within"),
        ({"name": "q", "question": "?", "answer": "slope_state", "within": 0}, "above 0"),
        ({"use": "watch-longer"}, "step 1 has that name"),
    ],
)
def test_a_fault_names_its_step_and_its_cause(lesson, step, said):
    with pytest.raises(UserError, match=rf"week\.toml, step 2\b.*{re.escape(said)}"):
        lesson({"use": "watch-longer"}, step)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[step]]\ntitle = “Curly”", "line 2.*straight"),
        ('[[step]]\ntitle = "a"\ntitle = "b"', "line 3.*once"),
        ('[[step]]\nstory = "\\sigma"', "line 2.*backslash"),
        ('[[step]]\nstory = """open', "line 2"),
        ("```toml", "line 1.*delete"),
        ('[[step]]\ntitle =\N{NO-BREAK SPACE}"a"', "line 2.*no-break"),
        ("[[step]]\nwithin = 0,1", "line 2.*point"),
        ("[[step]]\nedges = [−0.5, 1]", "line 2.*hyphen"),
        ('[[step]]\nanswer = "slope_state" and within = 0.05', "line 2.*line of its own"),
        ('[[step]]\nstory = "{true effect}"', "step 1.*true_effect"),
        ('[[step]]\nuse = "more-data"\noptions = ["More than half", "Some", "Less than a tenth"]', "step 1.*order"),
        ('[[steps]]\ntitle = "a"', '"step"'),
        ('[step]\ntitle = "a"', "two pairs"),
        ('use = "more-data"', "above it"),
        ("", "no steps"),
        ("format_version = 2", "update"),
        ('[[step]]\ntitle = "a"\n' * 201, "limit is 200"),
        ("#" * 1_000_001, "limit of 1 MB"),
        ("a = " + "[" * 5000, "nests"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_in_the_file_names_its_line_or_its_limit(tmp_path, text, said):
    (path := tmp_path / "week.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=said):
        load_lesson(path)


def test_a_mistyped_lesson_suggests_ours():
    with pytest.raises(UserError, match='"homework"'):
        load_lesson(Path("homwork"))


SHOWS = [f"?plot={name}" for name in PLOTS if name != "study"]
SHOWS += [f"?view={view}&rolls=0.1,0.5&open=" for view in SPECS["view"]["choices"]]


@pytest.mark.parametrize("show", SHOWS)
def test_a_picture_is_the_pages_own_and_holds_no_answer_until_the_reveal(lesson, show):
    config = PageConfig(lessons=lessons_with(lesson(CHOICE | {"answer": "a", "show": f"{show}&friction=0.5&seed=2"})))
    before, after = slide(config, step=1, noise=1.5)
    truth = f"{sim.analyse(friction=0.5).true_effect:.2f}"
    said = " ".join([*before.text.values(), *before.about.values()])
    labels = [each["text"] for plot in before.plots.values() for each in plot["layers"].get("labels", [])]
    assert truth not in said and not {"truth", "world"} & set(labels) and "key" not in before.data
    assert "pictured" in after.flags and (after.plots or after.html["diagram"] or "download" in after.flags)
    if show == "?plot=sweep":
        assert after.about["sweep"] == frames("log", friction=0.5, seed=2)["0.1"].about["sweep"]
    quiz_only = replace(config, defaults=opened({"hide": ["answers"], "quiz": True}))
    assert slide(quiz_only, step=1, quiz=False)[1].text == before.text


@pytest.mark.parametrize(
    ("step", "is_slow"),
    [
        ({"story": "A study of {slope_state} kidney stones."}, False),
        ({"story": "Disagreement wins {study_wins} times."}, True),
        ({"show": "?view=ensemble&open=study"}, True),
    ],
)
def test_only_a_step_that_needs_our_study_counts_as_too_slow_to_fetch_ahead(lesson, step, is_slow):
    config = PageConfig(lessons=lessons_with(lesson({"name": "one", **step})))
    assert (request_for(config, "tour", DEFAULTS | {"step": 1}).cost > SLOW_MS) == is_slow
