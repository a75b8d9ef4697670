import binascii
import csv
import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from nudgelab.app.cli.main import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """Runs a command, and gives what it prints."""

    def run(*words):
        main(list(map(str, words)))
        return capsys.readouterr().out

    return run


@pytest.fixture
def save():
    def save(name, *rows):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    return save


@pytest.fixture
def load():
    return lambda name: list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def mark(run, save):
    """Marks rows of a student and a link, and gives each student's entry by name."""

    def mark(*rows, flags=()):
        report = json.loads(run("mark", save("in.csv", ("student", "link"), *rows), "--json", *flags))
        return {entry["student"]: entry for entry in report["students"]}

    return mark


@pytest.fixture
def stamped():
    """A link as Hand in makes it, written here from the docs."""

    def stamped(link, time):
        address, _, query = link.partition("?")
        lines = sorted(f"{name}={text}" for name, text in parse_qsl(query, keep_blank_values=True))
        check = binascii.crc32("\n".join([str(time), *lines]).encode())
        return f"{address}?handed_in={time}-{check:08x}&{query}"

    return stamped
