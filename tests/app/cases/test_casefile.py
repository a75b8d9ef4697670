"""Case files are read rightly or refused with place and cause."""

import gc
import json
from pathlib import Path

import numpy as np
import pytest
from nudgelab.app.cases import casefile
from nudgelab.app.cases.casefile import read_case_file, read_cases, write_cases
from nudgelab.app.errors import UserError
from nudgelab.sim.choice import ORDERS, make_cases

VERSION_1 = Path(__file__).parents[2] / "data" / "cases-version-1.json"


@pytest.fixture
def entries():
    return json.loads(VERSION_1.read_text())["episodes"]


@pytest.fixture
def saved(tmp_path):
    def save(document):
        path = tmp_path / "cases.json"
        path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return path

    return save


def test_the_stored_version_1_file_still_opens(entries):
    expected = [entry["diagnostics"]["action_risks"] for entry in entries]
    cases = read_cases(VERSION_1)
    np.testing.assert_allclose(cases.risks, expected, rtol=0, atol=1e-12)
    assert cases.scored.sum() == 12


def test_what_is_written_reads_back_exactly(tmp_path):
    cases, path = make_cases(36, test=False), tmp_path / "cases.json"
    write_cases(path, cases)
    again = read_cases(path)
    assert json.loads(path.read_text())["format_version"] == 1
    for column in "joint", "orders", "prior", "informative", "test":
        np.testing.assert_array_equal(getattr(again, column), getattr(cases, column))
    assert gc.isenabled()


def test_a_manifest_with_no_version_other_keys_and_false_diagnostics(entries, saved):
    for entry in entries:
        entry |= {"id": "x", "diagnostics": {"action_risks": [0, 0, 0]}}
    manifest = json.dumps({"study": "v4", "candidate": {"seed": 1, "episodes": entries}}, indent=2)
    path = saved(manifest.replace("\n", "\r\n").encode("utf-8-sig"))
    np.testing.assert_array_equal(read_cases(path).risks, read_cases(VERSION_1).risks)


def test_actions_in_another_order_keep_their_meaning(entries, saved):
    first, second, third = entries[1]["actions"]
    entries[1]["actions"] = [second, third, first]
    found, original = read_case_file(saved({"episodes": entries})), read_cases(VERSION_1)
    np.testing.assert_array_equal(found.cases.risks, original.risks)
    np.testing.assert_array_equal(found.action_risks[1], original.risks[1, [1, 2, 0]])


def test_six_orders_and_an_uneven_prior(entries, saved):
    prior = [0.05, 0.1, 0.15, 0.2, 0.22, 0.28]
    entries[0] |= {"orders": ORDERS[::-1], "prior": prior}
    cases = read_cases(saved({"episodes": entries}))
    assert cases.orders_of(0) == ORDERS[::-1]
    assert cases.problem(0).weights.tolist() == prior
    assert cases.risks[0] == pytest.approx(cases.problem(0).risks)
    np.testing.assert_allclose(cases.risks[1:], read_cases(VERSION_1).risks[1:], atol=1e-14)


QUERY = {"intervention": {"target": "X", "value": 1}, "outcome": "Z", "outcome_value": 1}


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("joint", [0.25, 0.125, 0, *[0.125] * 5], "joint cell XYZ=010 is zero"),
        ("joint", [*[0.125] * 7, float("nan")], "joint cell XYZ=111 is NaN"),
        ("joint", [-0.125, 0.375, *[0.125] * 6], "joint cell XYZ=000 is -0.125"),
        ("joint", ["0.125"] * 8, 'joint cell XYZ=000 is "0.125"'),
        ("joint", [True, *[1e-20] * 7], "joint cell XYZ=000 is true"),
        ("joint", [10**400] * 8, "joint cell XYZ=000 is 1000"),
        ("joint", [0.12] * 8, "joint sums to 0.96"),
        ("joint", [0.25] * 4, "joint must be a list of 8 numbers"),
        ("orders", [list("XYZ"), list("XYX")], "order 2 .* variable X repeated"),
        ("orders", [list("XYZ"), list("XYZ")], "order 2 repeats order 1"),
        ("orders", [list("XYZ"), {"X": 1}], "order 2 is"),
        ("orders", [list("XYZ")], "2 to 6 causal orders"),
        ("prior", [0.2] * 5, "prior must be a list of . numbers"),
        ("variables", list("XXZ"), "variable X repeated"),
        ("variables", list("ZYX"), "variables is"),
        ("actions", [{"target": "X", "value": 0}] * 3, "actions must hold"),
        ("queries", [QUERY | {"outcome": "Y"}], "queries must hold just"),
        ("queries", [QUERY, QUERY], "queries must hold just"),
        ("stratum", "hard", 'stratum is "hard"'),
        ("split", ["test"], "split is"),
    ],
)
def test_a_malformed_case_is_refused_with_place_and_cause(entries, saved, key, value, cause):
    entries[4][key] = value
    with pytest.raises(UserError, match=rf"cases\.json, case 5: .*{cause}"):
        read_cases(saved({"episodes": entries}))


def test_a_missing_key_is_named(entries, saved):
    del entries[0]["prior"]
    with pytest.raises(UserError, match='case 1: the key "prior" is missing'):
        read_cases(saved({"episodes": entries}))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"format_version": 2, "cases": []}, "format version 2, which is newer"),
        ({"format_version": "one", "episodes": []}, 'format_version is "one"'),
        ({"episodes": []}, "holds 0 cases"),
        ({"episodes": [3]}, "case 1: a case must be an object"),
        ({"episodes": [1], "candidate": {"episodes": [2]}}, "keep one"),
        ([1, 2], 'no list "episodes"'),
        (b'{\n"episodes": [', "line 2, column 14"),
        (b"\n\xff", "line 2: this is not UTF-8"),
        pytest.param(b"[" * 100_000, "nests too deeply", id="deep"),
    ],
)
def test_a_file_that_is_not_a_case_file(saved, document, cause):
    with pytest.raises(UserError, match=cause):
        read_cases(saved(document))


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(200_000_001)
    with pytest.raises(UserError, match="limit of 200 MB"):
        read_cases(tmp_path / "huge.json")
    monkeypatch.setattr(casefile, "MOST_CASES_IN_A_FILE", 17)
    with pytest.raises(UserError, match="holds 18 cases; a file holds 1 to 17"):
        read_cases(VERSION_1)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(UserError, match="cannot read"):
        read_cases(tmp_path / "none.json")
    with pytest.raises(UserError, match="is a folder"):
        read_cases(tmp_path)
