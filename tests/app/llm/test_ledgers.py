"""The paper's own ledgers replay to the paper's own values, and one that does not add up is refused."""

import json
from pathlib import Path
from statistics import fmean

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.scores.report import replay_report
from nudgelab.app.scores.tables import as_text

LEDGERS = Path(__file__).parents[2] / "data" / "ledgers"


def rows_of(name):
    return [json.loads(line) for line in (LEDGERS / f"{name}.jsonl").read_text().splitlines()]


@pytest.fixture
def replay(tmp_path):
    def report(*ledgers):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(ledgers))]
        for path, rows in zip(paths, ledgers, strict=True):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return replay_report(paths, seed=0)

    return report


@pytest.mark.parametrize("name", ["v3-named", "v4-plain", "v5-steps", "v5-calculator"])
def test_a_ledger_scores_as_the_paper_scored_it(replay, name):
    rows = rows_of(name)
    (run,) = replay(rows)["runs"]
    assert run["condition"] == name[3:]
    assert run["score"] == pytest.approx(fmean(row["model_risk"] - row["random_risk"] for row in rows), abs=1e-12)
    assert run["best_choices"] == sum(row["model_risk"] == row["oracle_risk"] for row in rows)


def test_step_errors_equal_the_papers(replay):
    rows = rows_of("v5-steps")
    keys = "query_probabilities", "probe_likelihoods", "posterior_probabilities", "action_risks"
    errors = [step["mean_absolute_error"] for step in replay(rows)["runs"][0]["steps"].values()]
    assert errors == pytest.approx([fmean(row["stage_mae"][key] for row in rows) for key in keys], abs=1e-12)


@pytest.mark.parametrize(
    ("kind", "key", "name", "number", "is_kept"),
    [
        ("risks", "action_risks", "B", 0.693, True),
        ("risks", "action_risks", "B", 0.694, False),
        ("risks", "action_risks", "B", -0.01, False),
        ("risks", "action_risks", "B", None, False),
        ("q", "query_probabilities", "W0", 1, True),
        ("q", "query_probabilities", "W0", 1.01, False),
        ("q", "query_probabilities", "W0", True, False),
    ],
)
def test_an_impossible_number_drops_that_replys_numbers_of_its_kind(replay, kind, key, name, number, is_kept):
    first, second = rows_of("v5-steps")
    reply = json.loads(first["generation"]["text"])
    reply[key][name] = number
    first["generation"]["text"] = json.dumps(reply)
    report = replay([first, second])
    steps = report["runs"][0]["steps"]
    assert [each for each in steps if steps[each]["left_out"]] == ([] if is_kept else [kind])
    assert (steps[kind]["mean_absolute_error"] == pytest.approx(second["stage_mae"][key])) != is_kept
    assert ("1 of 2 replies" in as_text(report)) != is_kept


def test_the_calculators_use(replay):
    rows = rows_of("v5-calculator")
    calculator = replay(rows)["runs"][0]["calculator"]
    assert (calculator["calls"], calculator["asked"]) == (4, {"A": 2, "B": 2, "C": 0})
    lowest = [min(call["expected_risk_nats"] for call in row["tool_transcript"]) for row in rows]
    assert calculator["lowest_asked"]["risk"] == pytest.approx(fmean(lowest), abs=1e-12)


def test_rows_pair_by_their_id_in_any_order(replay):
    steps, calculator = rows_of("v5-steps"), rows_of("v5-calculator")
    (difference,) = replay(steps, calculator[::-1])["paired_differences"]
    expected = fmean(
        second["model_risk"] - first["model_risk"] for first, second in zip(steps, calculator, strict=True)
    )
    assert (difference["mean"], difference["cases"]) == (pytest.approx(expected), 2)
    apart = replay(steps, rows_of("v4-plain"))
    assert not apart["paired_differences"]
    assert "cover different cases" in as_text(apart)


def test_json_that_was_cut_off_is_unreadable_as_in_the_paper(replay):
    rows = rows_of("v5-steps")
    rows[0] |= {"invalid_action": True, "selected_action": None, "model_risk": rows[0]["initial_risk"]}
    rows[0]["generation"]["text"] = '{"action_id": "A", "query_probabilities": {"W0": 0.3'
    (run,) = replay(rows)["runs"]
    assert (run["unreadable_cases"], run["steps"]["q"]["given"]) == ([1], 2)


@pytest.mark.parametrize("change", [{"stratum": "near_tie_c2"}, {"split": "development"}])
@pytest.mark.parametrize("name", ["v5-steps", "v5-calculator"])
def test_near_ties_and_development_cases_enter_no_score(replay, name, change):
    first, second = rows_of(name)
    assert replay([first | change, second])["runs"][0]["risk"] == pytest.approx(second["model_risk"])
    assert "there is no score" in as_text(replay([first | change, second | change]))


@pytest.mark.parametrize("key", ["initial_risk", "model_risk", "oracle_risk", "random_risk"])
def test_a_risk_off_by_more_than_rounding_is_refused(replay, key):
    rows = rows_of("v4-plain")
    rows[0][key] += 1e-13
    rows[1][key] += 2e-12
    with pytest.raises(UserError, match=f"row 2: mismatch: the saved {key}"):
        replay(rows)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("v4-plain", {"generation": {"text": '{"action_id": "A"}'}}, "but the reply is Y=0"),
        ("v4-plain", {"invalid_action": True}, "scored an unreadable reply"),
        ("v4-plain", {"model_risk": float("nan")}, "saved model_risk is nan"),
        ("v4-plain", {"model_risk": "low"}, 'model_risk is "low", which is not a number'),
        ("v4-plain", {"prompt": "Choose."}, "not a row of a ledger"),
        ("v4-plain", {"generation": {}}, 'lacks "text"'),
        ("v4-plain", {"split": "train"}, 'split is "train"'),
        ("v4-plain", {"condition": "opaque_values"}, "condition differs"),
        ("v4-plain", rows_of("v4-plain")[0], "repeats the case of row 1"),
        ("v4-plain", {"episode_id": rows_of("v4-plain")[0]["episode_id"]}, "two different cases"),
        ("v5-calculator", {"tool_transcript": []}, "tool_transcript differs"),
        (
            "v5-calculator",
            {"tool_transcript": [{"action_id": label, "expected_risk_nats": 0.1} for label in "AB"]},
            'risk of "A"',
        ),
    ],
)
def test_a_faulty_row_is_named(replay, name, change, cause):
    first, second = rows_of(name)
    with pytest.raises(UserError, match=f"row 2: .*{cause}"):
        replay([first, second | change])


def test_what_is_no_ledger_is_refused(replay):
    with pytest.raises(UserError, match="holds no rows"):
        replay([])
    with pytest.raises(UserError, match=r"row 1: .* one object a line"):
        replay_report([LEDGERS.parent / "cases-version-1.json"], seed=0)
