import csv
import json
from pathlib import Path

import pytest
from nudgelab import sim
from nudgelab.app.cli import main as cli
from nudgelab.app.cli.report import ROUNDING_NOTE
from pytest import approx

LESSON = json.loads((Path(__file__).parents[2] / "data/lesson-readouts.json").read_text())
ROWS = [(row, tolerance) for kind, tolerance in (("log", 1e-8), ("ensemble", 0.005)) for row in LESSON[kind]]


@pytest.fixture
def report(capsys):
    def run(flags=""):
        cli.main(["report", *flags.split()])
        text = capsys.readouterr().out
        return json.loads(text, parse_constant=pytest.fail) if "--json" in flags else text

    return run


@pytest.mark.parametrize(("row", "tolerance"), ROWS)
def test_json_matches_the_lesson(report, row, tolerance):
    readouts = report("--json " + " ".join(f"--{n.replace('_', '-')} {value}" for n, value in row["settings"].items()))
    assert {name: readouts[name] for name in row["readouts"]} == approx(row["readouts"], abs=tolerance)


def test_every_flag_reaches_the_library(report):
    log = sim.analyse(who="coin", noise=1.5, watched=9, episodes=77, walls=False, seed=6)
    spending = sim.spend(log_range=1.2, first_nudges=5, rounds=1, seed=6, question=-2.5)
    flags = "--who coin --noise 1.5 --watched 9 --episodes 77 --no-walls --seed 6"
    readouts = report(f"--json {flags} --log-range 1.2 --first-nudges 5 --rounds 1 --question -2.5")
    assert readouts == log.readouts() | spending.readouts()
    assert {f"question_error_{name}" for name in ("first", "disagreement", "question")} <= set(readouts)


def test_the_table_rounds_and_gives_units(report):
    text = report("--episode 0")
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in text.splitlines()[2:] if line}
    assert text.isascii()
    assert "who=operator  noise=0.1  watched=4" in text.splitlines()[0]
    assert (rows["slope_state"], rows["do_error_state"], rows["worst_random"]) == ("0.13 m per m/s", "0.92 m", "none")
    assert (rows["wall_nudge"], rows["replay_wind"]) == ("1.39 m/s", "-0.25 m/s^2")
    assert rows["unexplained_state"] == "86 % of the wind's prior variance"


def test_the_table_explains_only_what_applies(report):
    assert "positivity" in report("--noise 0")
    assert ROUNDING_NOTE in report("--rounds 1")
    assert not any(note in report() for note in ("positivity", ROUNDING_NOTE))


def test_own_nudges_are_spent_in_whole_rounds(report):
    readouts = report("--json --own -3,3,1.5,2.25,0")
    own = sim.spend(["own"], rounds=1, own=[-3, 3, 1.5, 2.25]).after["own"]
    assert (readouts["own_rounds"], readouts["worst_own"]) == (1, own.worst)
    assert readouts["worst_random"] == approx(2.04, abs=0.05)
    assert readouts["planner_promise"] == own.mean.max()
    assert report("--json --own 1,2")["worst_own"] is None


def test_an_episode_is_replayed_beside_its_twin(report):
    readouts, first = report("--json --episode 0 --twin 0"), LESSON["intermediate"]["first_episode_of_log_7"]
    assert (readouts["replay_wind"], readouts["twin_distance"]) == approx((first["wind"], first["moved_with_nudge_0"]))
    assert readouts["model_difference"] == approx(-readouts["slope_state"] * readouts["replay_nudge"])
    assert (readouts["average_effect"], readouts["average_miss"]) == approx((1.44, 1.30), abs=0.005)


def test_slow_figures_come_on_request(report):
    readouts = report("--json --bootstrap --study")
    assert readouts["bootstrap_spread"] == approx(0.019, abs=0.0005)
    assert (readouts["study_worst_random"], readouts["study_worst_disagreement"]) == approx((1.97, 0.70), abs=0.02)
    assert readouts["study_wins"] == approx(18, abs=1)
    assert [name for name in report("--json") if name.startswith(("bootstrap", "study", "replay"))] == []


def test_a_log_with_no_nudges_gives_nulls(report):
    readouts = report("--json --who coin --noise 0 --bootstrap --episode 3")
    assert {readouts[name] for name in ("slope_state", "bootstrap_mean", "model_difference", "average_miss")} == {None}


def test_an_answer_key_holds_each_seeds_own_report(report):
    flags = "--noise 0 --rounds 1 --bootstrap --episode 2"
    rows = list(csv.DictReader(report(f"--seeds 7,1-2,7 {flags}").splitlines()))
    assert [row["seed"] for row in rows] == ["7", "1", "2"]
    for row in rows:
        seed, note = row.pop("seed"), row.pop("note")
        assert note == ROUNDING_NOTE
        assert {name: float(text) if text else None for name, text in row.items()} == report(
            f"--json --seed {seed} {flags}"
        )


def test_a_class_of_forty_gets_forty_different_answers(report):
    rows = list(csv.DictReader(report("--seeds 1-40").splitlines()))
    assert [int(row["seed"]) for row in rows] == list(range(1, 41))
    assert len({row["slope_state"] for row in rows}) == len({row["worst_first"] for row in rows}) == 40
    assert "note" not in rows[0]
