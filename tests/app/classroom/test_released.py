"""Rosters and links from 0.2.0 keep their worlds and marks."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from nudgelab.app.page.links import read_link

RELEASED = Path(__file__).parents[2] / "data" / "released" / "0.2.0"
LINKS = json.loads((RELEASED / "links-of-rosters.json").read_text(encoding="utf-8"))
# That release gave Canvas's test student a link, where the name was in two columns.
TEST_STUDENT = "0f3a9c"


def settings_in(link):
    return read_link(parse_qsl(urlsplit(link).query))


@pytest.mark.parametrize("roster", LINKS)
def test_a_roster_gives_each_student_the_same_world(run, load, roster):
    run("assign", RELEASED / "rosters" / roster, "out.csv", "--url", "https://example.edu/lab/")
    links = {row["student"]: row["link"] for row in load("out.csv")}
    assert links.keys() - {TEST_STUDENT} == LINKS[roster].keys() - {TEST_STUDENT}
    for student, link in links.items():
        assert settings_in(link) == settings_in(LINKS[roster][student])


def test_each_kind_of_work_keeps_its_mark(run, load):
    run("mark", RELEASED / "hand-ins.csv", "--assigned", RELEASED / "links.csv", "--csv", "marks.csv")
    for now, then in zip(load("marks.csv"), load(RELEASED / "marks.csv"), strict=True):
        assert (now["student"], now["status"]) == (then["student"], then["status"])
        for column in then.keys() - {"student", "status", "notes"}:
            assert float(now[column] or "nan") == pytest.approx(float(then[column] or "nan"), abs=1e-3, nan_ok=True)
            assert len(now[column].partition(".")[2]) <= 4
