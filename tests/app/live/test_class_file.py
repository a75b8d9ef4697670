"""A saved class opens whole, or is named as damaged and left as it is."""

import copy
import csv
import json
import os
import shutil
from dataclasses import replace

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.live import game, pages
from nudgelab.app.live.archive import Archive
from nudgelab.app.live.lecture import Lecture, WorldSettings
from nudgelab.app.live.questions import question_for
from nudgelab.app.live.tallies import as_csv
from nudgelab.app.page.requests import request_for
from support.frames import SERVED
from support.servers import ROOT
from support.systems import user_folders_in

RELEASED = ROOT / "tests/data/released"
JUNK = [None, True, -3, 1e300, float("nan"), "", "../x", [], [None], {}, {"x": "z"}, {"x": [9]}]


@pytest.fixture
def archive(tmp_path, monkeypatch):
    for name, folder in user_folders_in(tmp_path).items():
        monkeypatch.setenv(name, folder)
    return Archive(5006)


@pytest.fixture
def lecture():
    lecture = Lecture(query="?step=1")
    for part, place in (("case", {"case": 1}), ("tour", {"step": 1})):
        lecture.ask(question_for(SERVED, request_for(SERVED, part, SERVED.defaults | place).key), revealed=False)
        lecture.poll.vote(lecture.voter("one"), "a")
    lecture.poll.close()
    lecture.game.roll(lecture.voter("one"), [0.5, -1.2])
    return lecture


def damaged(saved):
    """Copies with one value, at any depth, left out or replaced by junk."""
    yield from JUNK
    if isinstance(saved, dict | list):
        for key in list(saved) if isinstance(saved, dict) else range(len(saved)):
            del (without := copy.copy(saved))[key]
            yield without
            for inner in damaged(saved[key]):
                (changed := copy.copy(saved))[key] = inner
                yield changed


def test_whatever_is_changed_the_class_either_works_or_is_called_damaged(archive, lecture):
    archive.save(lecture)
    assert archive.class_to_open(True).polls == lecture.polls and archive.class_to_open(None) == lecture
    path = archive.path(lecture)
    for saved in damaged(json.loads(path.read_bytes())):
        path.write_text(json.dumps(saved))
        try:
            opened = archive.class_to_open(None)
        except UserError as error:
            assert f"{path} is damaged" in str(error)
        else:
            assert archive.path(opened) == path and opened.ballot and opened.voter("one") and opened.secret
            assert pages.phone_content(opened) and as_csv(opened) and game.pooled(opened.game)


@pytest.mark.parametrize("damage", ["null rounds", "cut short", "not text", "too deep", "a folder"])
def test_a_damaged_class_is_named_and_a_new_one_leaves_it_alone(archive, lecture, damage):
    archive.save(older := Lecture(polls=lecture.polls))
    os.utime(archive.path(older), (0, 0))
    archive.save(lecture)
    path = archive.path(lecture)
    whole = path.read_bytes()
    contents = {
        "null rounds": json.dumps(json.loads(whole, object_hook=without_rounds)).encode(),
        "cut short": whole[:-9],
        "not text": b"\x80" * 9,
        "too deep": b"[" * 100_000,
    }
    path.unlink()
    if damage in contents:
        path.write_bytes(contents[damage])
    else:
        path.mkdir()
    for resume in (None, True):
        with pytest.raises(UserError, match=f"{path.name}.*add --new"):
            archive.class_to_open(resume)
    archive.save(archive.class_to_open(False))
    assert archive.used_classes() == [older]
    assert path.is_dir() or path.read_bytes() == contents[damage]


def without_rounds(saved):
    return saved | {"rounds": None} if "rounds" in saved else saved


def test_there_may_be_nothing_to_resume(archive):
    archive.save(Lecture())
    with pytest.raises(UserError, match="--resume found no class"):
        archive.class_to_open(True)


def rows_of(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").replace("\\xa0", " ").splitlines()))


def test_a_released_class_opens_whole_and_keeps_its_tallies(archive):
    shutil.copy(RELEASED / "class.json", archive.folder / "5006-41fafe1658e9.json")
    archive.save(archive.class_to_open(True))
    lecture = archive.class_to_open(None)
    released = rows_of((RELEASED / "tallies.csv").read_text(encoding="utf-8"))
    for row, before in zip(rows_of(as_csv(lecture)), released, strict=True):
        del before["class"]  # It is in the reader's time zone.
        assert before.items() <= row.items()
    assert lecture.voter("ncxm1u4H8mOA_V_VAXlm3XBg") in lecture.poll.rounds[1]
    assert len(game.pooled(lecture.game).nudges) == 24 and "1.12" in game.verdicts(lecture.game)[0][0]
    assert lecture.game.world == WorldSettings(friction=0.35, gust=0.3, walls=True)

    # Today's page words them differently, and each still carries on with its own votes.
    places = list(lecture.polls)
    asked = [
        ("tour", {"step": 1}),
        ("tour", {"step": 4}),
        ("case", {"case": 0}),
        ("case", {"case": 2}),
        ("tour", {"step": 2}),
    ]
    questions = [question_for(SERVED, request_for(SERVED, part, SERVED.defaults | place).key) for part, place in asked]
    assert not replace(questions[0], story="It rolls for 3 s.").continues(lecture.polls[places[0]].question)
    for question, place in zip(questions, places, strict=True):
        lecture.ask(question, revealed=False)
        assert lecture.place == place and [tally.total() for tally in lecture.poll.tallies] == [5, 4]


def test_a_class_from_a_newer_nudgelab_is_not_called_damaged(archive, lecture):
    archive.save(lecture)
    saved = json.loads(archive.path(lecture).read_bytes())
    archive.path(lecture).write_text(json.dumps(saved | {"version": saved["version"] + 1}))
    with pytest.raises(UserError, match="a newer nudgelab"):
        archive.class_to_open(None)
