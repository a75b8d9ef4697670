"""`nudgelab cases`, from its arguments to what it prints and writes."""

import argparse
import contextlib
import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from nudgelab.app.cli.cases import add_arguments
from nudgelab.app.errors import UserError
from nudgelab.sim.choice import standard_cases

PUBLISHED = Path(__file__).parents[2] / "data" / "published-cases.json"
LEDGER = PUBLISHED.parent / "ledgers" / "v4-plain.jsonl"
RISKS = np.array([entry["diagnostics"]["action_risks"] for entry in json.loads(PUBLISHED.read_text())["episodes"]])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_cases(*words):
    """What the command prints."""
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    arguments = parser.parse_args([str(word) for word in words])
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        arguments.run(arguments)
    return printed.getvalue()


def score_json(*words):
    return json.loads(run_cases("score", *words, "--json"))


def write_answers(*rows):
    with Path("answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student", "case", "choice"), *rows])


def test_make_is_seeded_and_its_file_scores():
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        assert "12 informative and 6 near-tie" in run_cases("make", name, "--count", 18, "--seed", seed)
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()
    report = score_json("a")
    assert (report["cases"], report["scored_cases"], len(report["action_risks"])) == (18, 12, 18)


def test_nothing_is_overwritten_unasked():
    Path("mine").write_text("keep")
    for command in ("make", "mine"), ("score", PUBLISHED, "--csv", "mine"):
        with pytest.raises(UserError, match="--force"):
            run_cases(*command)
    assert Path("mine").read_text() == "keep"
    run_cases("make", "mine", "--force")
    with pytest.raises(UserError, match="one of the inputs"):
        run_cases("score", "mine", "--csv", "./mine", "--force")
    assert score_json("mine")["cases"] == 450


def test_make_writes_the_pages_own_cases():
    run_cases("make", "page.json", "--page")
    np.testing.assert_allclose(score_json("page.json")["action_risks"], standard_cases().risks, rtol=0, atol=1e-15)
    with pytest.raises(UserError, match="leave out --count and --seed"):
        run_cases("make", "other.json", "--page", "--seed", 0, "--count", 12)


@pytest.mark.parametrize(
    ("words", "better"),
    [
        (["make", "x.csv"], "x.json"),
        (["make", "x.EVAL", "--force"], "x.json"),
        (["make", "x.jsonl", "--page"], "x.json"),
        (["score", PUBLISHED, "--csv", "x.json"], "x.csv"),
        (["score", PUBLISHED, "--csv", "x.xlsx"], "x.csv"),
    ],
)
def test_an_output_with_a_misleading_ending_is_refused(words, better, capsys):
    """`cases make x.csv` must not write a file that `cases score` then refuses."""
    with pytest.raises(SystemExit):
        run_cases(*words)
    assert Path(better).suffix in capsys.readouterr().err and not list(Path().iterdir())


@pytest.mark.parametrize("count", ["0", "200001", "many", "²"])
def test_a_bad_count_is_refused(count, capsys):
    with pytest.raises(SystemExit):
        run_cases("make", "cases.json", "--count", count)
    assert "a whole number from 1 to 200000" in capsys.readouterr().err


def test_the_baselines_of_the_published_cases():
    report = score_json(PUBLISHED)
    assert (round(report["random_risk"], 6), round(report["best_risk"], 6)) == (0.129469, 0.102272)
    np.testing.assert_allclose(report["action_risks"], RISKS, rtol=0, atol=1e-12)
    rows = {line[:20].strip(): line for line in run_cases("score", PUBLISHED).splitlines()}
    assert {"random", "best", "most about the world", "always X=0", "always Y=1", "always stop"} <= rows.keys()
    assert "-0.002666" in rows["always Y=0"]
    assert "100 of 300" in rows["always Y=0"]


def test_a_class_is_scored_together_and_one_by_one():
    write_answers(("s01", 1, "X=0"), ("s01", 3, "Y=1"), ("s02", 1, "Y=0"))
    report = score_json(PUBLISHED, "--answers", "answers.csv")
    excess = RISKS - RISKS.mean(1, keepdims=True)
    first, second = report["students"]
    assert first["score"] == pytest.approx((excess[0, 0] + excess[2, 2]) / 2)
    assert (first["best_choices"], first["answers"]) == (1, 2)
    assert (second["score"], second["low"]) == (pytest.approx(excess[0, 1]), None)
    assert report["class"]["score"] == pytest.approx((excess[0, :2].mean() + excess[2, 2]) / 2)


def test_answers_to_unscored_cases_are_counted_apart():
    run_cases("make", "cases.json", "--count", 3, "--split", "development")
    write_answers(("s01", 1, "X=0"))
    arguments = "cases.json", "--answers", "answers.csv"
    report = score_json(*arguments)
    assert (report["random_risk"], report["students"][0]["score"]) == (None, None)
    assert "there is no score" in run_cases("score", *arguments, "--csv", "scores.csv")
    assert "left out of the scores: 1" in run_cases("score", *arguments)


def test_names_stay_text():
    names = ["=1+1", "+1", "-1", "@A1", "\t=2+2", "＝3+3", "s01;=4+4", "s\x1b[2J"]
    write_answers(*((name, 1, "X=0") for name in names))
    assert "\x1b" not in run_cases("score", PUBLISHED, "--answers", "answers.csv", "--csv", "scores.csv")
    text = Path("scores.csv").read_text(encoding="utf-8-sig")
    written = [row["name"] for row in csv.DictReader(text.splitlines()) if row["kind"] == "student"]
    assert written == ["'=1+1", "'+1", "'-1", "'@A1", "'=2+2", "'=3+3", "s01;=4+4", r"s\x1b[2J"]
    assert '"s01;=4+4"' in text


@pytest.mark.parametrize(("name", "flag"), [("run.eval", "--logs"), ("class.CSV", "--answers")])
def test_a_log_or_answers_in_place_of_the_case_file(name, flag):
    with pytest.raises(UserError, match=f"FILE.json {flag} {name}"):
        run_cases("score", name)


def test_replay_prints_and_writes_what_score_does():
    assert "run 2 minus run 1: +0.000000" in run_cases("replay", LEDGER, LEDGER, "--csv", "scores.csv")
    assert '"run 2","run"' in Path("scores.csv").read_text(encoding="utf-8-sig")
    released = PUBLISHED.parent / "released"
    of_log = score_json(released / "cases.json", "--logs", released / "run.json")
    of_ledger = json.loads(run_cases("replay", LEDGER, "--json"))
    assert (of_ledger.keys(), of_ledger["runs"][0].keys()) == (of_log.keys(), of_log["runs"][0].keys())
    with pytest.raises(UserError, match="nudgelab cases replay"):
        run_cases("score", LEDGER)


def test_logs_without_the_extra_say_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    with pytest.raises(UserError, match=r'pip install "\.\[llm\]"'):
        run_cases("score", PUBLISHED, "--logs", "run.eval")


def test_heavy_libraries_load_only_when_needed():
    script = f"""
import argparse, sys
from nudgelab.app.cli.cases import add_arguments
add_arguments(parser := argparse.ArgumentParser())
arguments = parser.parse_args(["score", {str(PUBLISHED)!r}])
assert "numpy" not in sys.modules
arguments.run(arguments)
arguments = parser.parse_args(["replay", {str(LEDGER)!r}])
arguments.run(arguments)
assert not {{"panel", "bokeh", "inspect_ai"}} & sys.modules.keys()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
