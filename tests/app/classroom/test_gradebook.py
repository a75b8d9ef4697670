"""`mark --into` gives a gradebook back as it came, with the marks."""

import csv
import os
from pathlib import Path

import pytest

TABLES = Path(__file__).parents[2] / "data" / "hand-ins"


def cells(path, separator):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("assigned", [True, False])
@pytest.mark.parametrize(
    ("name", "folder", "place", "column"),
    [
        ("canvas-gradebook", "namesakes", -1, ["nudgelab homework", "", "", "3", "3", "3", ""]),
        ("canvas-gradebook-split-names", "translated-headings", -1, ["nudgelab homework", "", "3", "", "", ""]),
        ("d2l-grades", "hash-before-login", -2, ["nudgelab homework Points Grade", "3", "3"]),
        ("moodle-participants-es", "hash-before-login", -1, ["nudgelab homework", "3", "3"]),
    ],
)
def test_only_a_column_is_added(run, name, folder, place, column, assigned, separator):
    before = cells(TABLES / "gradebooks" / f"{name}.csv", ",")
    with Path("book.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(before)
    flags = ["--assigned", TABLES / folder / "links.csv"] if assigned else []
    run("mark", TABLES / folder / "hand-ins.csv", *flags, "--into", "book.csv", "--csv", "out.csv")
    after = cells("out.csv", separator)
    assert [row.pop(place) for row in after] == column
    assert after == before


def test_those_whom_the_gradebook_lacks_are_reported_and_left_out(run, save, load):
    save("book.csv", ("Name", "Login"), ("Wei Tan", "wtan9"), ("Wei Tan", "A002"), ("Di Roe", "=1+1"))
    folder = TABLES / "namesakes"
    words = "mark", folder / "hand-ins.csv", "--assigned", folder / "links.csv", "--into"
    assert "A001; A003: is left out of the gradebook" in run(*words, "book.csv", "--csv", "out.csv")
    assert [list(row.values())[1:] for row in load("out.csv")] == [["wtan9", ""], ["A002", "3"], ["=1+1", ""]]
    for flags, cause in (["book.csv"], "add --csv"), (["out.csv", "--csv", "again.csv"], "already"):
        with pytest.raises(SystemExit, match=cause):
            run(*words, *flags)


@pytest.mark.parametrize(
    "command",
    [
        "assign kept same.csv --url https://example.edu/",
        "mark kept --csv same.csv",
        "mark in.csv --into kept --csv same.csv",
        "cases score kept --csv same.csv",
        "cases score deck.json --answers kept --csv same.csv",
        "cases replay kept --csv same.csv",
        "export same.html --cases kept",
    ],
)
def test_no_command_writes_over_its_input_by_another_name(run, save, command):
    save("kept", ["student"], ["s01"])
    for name in "same.csv", "same.html":
        os.link("kept", name)
    with pytest.raises(SystemExit, match="is one of the inputs"):
        run(*command.split(), "--force")
