"""A run that release 0.1.0 saved still scores, by today's reading of its replies."""

import json
from pathlib import Path

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.scores.report import make_report
from nudgelab.app.scores.tables import as_text

RELEASED = Path(__file__).parents[2] / "data" / "released"
SCORER = "risk_against_chance"


@pytest.fixture
def report_after(tmp_path):
    def report(change):
        log = json.loads((RELEASED / "run.json").read_text(encoding="utf-8"))
        for sample in log["samples"]:
            change(sample)
        (tmp_path / "run.json").write_text(json.dumps(log))
        return make_report(RELEASED / "cases.json", None, [tmp_path / "run.json"], seed=0)

    return report


def test_the_released_run_scores_and_says_how_many_readings_changed():
    report = make_report(RELEASED / "cases.json", None, [RELEASED / "run.json"], seed=0)
    (run,) = report["runs"]
    assert run["by_label"] == {"A": 1, "B": 1, "C": 1, "STOP": 1}
    assert (run["changed"], run["unreadable_cases"], run["earlier_prompt"]) == (1, [4], False)
    assert "scored by today's: 1" in as_text(report)


def test_a_run_of_the_likelihoods_prompt_without_q_is_marked(report_after):
    report = report_after(lambda sample: sample["metadata"]["trial"].update(condition="likelihoods"))
    assert report["runs"][0]["earlier_prompt"]
    assert "earlier prompt" in as_text(report)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda sample: sample["id"] == 3 and sample["scores"][SCORER]["metadata"].update(risk=0.1),
            "3: .* saved risk",
        ),
        (lambda sample: sample["scores"][SCORER].update(value=-1.0), "saved score"),
        (lambda sample: sample["metadata"]["trial"]["episode"]["joint"].reverse(), "does not have this case"),
    ],
)
def test_tampering_is_still_refused(report_after, change, cause):
    with pytest.raises(UserError, match=cause):
        report_after(change)
