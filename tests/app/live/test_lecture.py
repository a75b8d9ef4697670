"""Votes, the saved class, the questions, the class's log and the address, without a server."""

import csv
import io
import json
import os
import stat
import time
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.live import game, pages
from nudgelab.app.live.archive import RESTART_MINUTES, Archive
from nudgelab.app.live.lecture import MOST_VOTERS, ClassGame, Lecture, Poll, Question, WorldSettings
from nudgelab.app.live.questions import question_for
from nudgelab.app.live.session import IDLE_HOURS, LiveSession
from nudgelab.app.live.tallies import as_csv
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import opened
from nudgelab.sim import play
from nudgelab.sim.choice import standard_cases
from nudgelab.sim.choice.generate import NEAR_TIE_SPAN
from nudgelab.sim.world import FLOOR
from support.frames import SERVED, frames, tour_quiz, unpack, words_of
from support.systems import WINDOWS, user_folders_in

QUESTION = Question(
    "Step 1", "=Title", "A ball.", "How far?", {"a": "<near>", "b": "far"}, ["b"], "Because.", {"guess": "skip"}
)


def voted(**votes):
    lecture = Lecture()
    lecture.ask(QUESTION, revealed=False)
    for voter, letter in votes.items():
        lecture.poll.vote(voter, letter)
    return lecture


def asked(part, config=SERVED, **settings):
    return question_for(config, request_for(config, part, opened(settings)).key)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    for name, folder in user_folders_in(tmp_path).items():
        monkeypatch.setenv(name, folder)
    return Archive(5006)


def test_a_full_vote_takes_changes_of_mind_but_no_more_voters_or_other_letters():
    poll = Poll(QUESTION)
    for voter in range(MOST_VOTERS + 5):
        poll.vote(str(voter), "a")
    poll.vote("0", "b")
    poll.vote("1", "z")
    assert poll.tallies == [{"a": MOST_VOTERS - 1, "b": 1}]


def test_votes_cast_after_the_answer_was_seen_never_change_the_earlier_tally():
    lecture = voted(one="a")
    lecture.ask(QUESTION, revealed=True)
    lecture.poll.vote("one", "b")
    assert lecture.poll.tallies == [{"a": 1}]
    lecture.ask(QUESTION, revealed=False)
    lecture.poll.vote("one", "b")
    assert lecture.poll.tallies == [{"a": 1}, {"b": 1}]
    rows = list(csv.DictReader(io.StringIO(as_csv(lecture).removeprefix("\ufeff"))))
    assert [(row["round"], row["letter"], row["votes"], row["right"]) for row in rows] == [
        ("1", "A", "1", "0"),
        ("1", "B", "0", "1"),
        ("2", "A", "0", "0"),
        ("2", "B", "1", "1"),
    ]
    assert rows[0]["title"] == "'=Title"


@pytest.mark.parametrize(("phase", "answers"), [("voting", True), ("tallied", True), ("revealed", False)])
def test_before_the_reveal_a_phone_is_sent_the_same_whichever_option_is_right(phase, answers):
    def content(question):
        return pages.phone_content(
            Lecture(place="p", answers=answers, polls={"p": Poll(question, [{"one": "a"}], phase)})
        )

    assert content(QUESTION) == content(replace(QUESTION, right=["a"], explanation="Else.", reveal={"choice": "a"}))
    assert "&lt;near&gt;" in content(QUESTION)


def test_a_vote_belongs_to_one_question_which_the_csv_tells_from_any_other():
    lecture, first = Lecture(), asked("tour", step=1)
    other_answer = replace(first, right=["a"], settings="seed=9")
    for question in (first, asked("tour", step=1, episodes=100), other_answer, asked("tour", step=1, seed=1)):
        lecture.ask(question, revealed=False)
        lecture.poll.vote(question.settings, "a")
    rows = [row for row in csv.DictReader(io.StringIO(as_csv(lecture))) if row["letter"] == "A"]
    assert [(row["question_id"], row["votes"], row["right"]) for row in rows] == [
        ("1", "2", "0"),  # Seed 1 changes neither the words nor the answer.
        ("2", "1", "0"),
        ("3", "1", "1"),
    ]
    assert "100 balls" in rows[1]["wording"] and "episodes=100&" in rows[1]["settings"]
    assert rows[0]["option"] == "Less than 0.5 m" and "\\" not in as_csv(lecture)


def test_questions_are_those_of_the_tour_and_of_the_deck_in_use():
    step, expected = asked("tour", step=4, seed=3), tour_quiz(4, seed=3)
    assert (step.prompt, tuple(step.options.values()), step.right) == (
        words_of(expected.question),
        tuple(expected.options.values()),
        list(expected.key.letters),
    )
    deck = standard_cases()
    for case, risks in enumerate(deck.risks, 1):
        best = "abc"[risks.argmin()]
        assert asked("case", case=case).reveal == {"choice": best, "deck": ""}
        assert (best in asked("case", case=case).right) == (np.ptp(risks) > NEAR_TIE_SPAN)
    warm_up, shown = asked("case", case=0), frames("case", case=0)
    assert (list(warm_up.options), warm_up.right) == (["a", "b", "s"], ["b"])
    assert warm_up.options["b"] == shown["none"].text["option_b"]
    assert warm_up.explanation == "B is the best choice. " + shown["b"].text["reason"]
    assert [question_for(SERVED, key) for key in ("", "log?who=x", "case?case=999&seed=0")] == [None] * 3
    assert question_for(PageConfig(opened({"hide": ["answers"]})), request_for(SERVED, "tour", opened({})).key) is None


def test_rolls_cannot_be_taken_back_or_added_after_the_coin():
    played = ClassGame()
    for nudges in ([0.1], [0.5, 0.2], [], [0.1, 0.2]):
        played.roll("one", nudges)
    played.tossed = True
    played.roll("one", [0.1, 0.2, 0.3])
    assert played.rolls == {"one": [0.1, 0.2]}


def test_the_class_log_is_every_players_own_game_and_the_coin_comes_only_when_tossed():
    players = [f"{number:08x}" for number in range(30)]
    played = ClassGame(rolls={each: list(-1.2 * play.winds(game.seed_of(each))) for each in players})
    assert len({tuple(nudges) for nudges in played.rolls.values()}) == len(players)
    games = [play.operate(nudges, game.seed_of(each)) for each, nudges in played.rolls.items()]
    x, y = (np.concatenate([getattr(each, name) for each in games]) for name in ("nudges", "distances"))
    (dots,) = unpack(game.class_block(played))[""]["plots"]["rolled"]["layers"]["marks"]
    assert dots["y"] == pytest.approx(y, abs=1e-4)
    ((headline, _),) = game.verdicts(played)
    assert f"{np.cov(x, y)[0, 1] / x.var(ddof=1):.2f}".replace("-", "−") in headline
    played.tossed = True
    dots, coin = unpack(game.class_block(played))[""]["plots"]["rolled"]["layers"]["marks"]
    assert len(coin["x"]) == len(x)
    assert f"{np.polyfit(coin['x'], coin['y'], 1)[0]:.2f}" in game.verdicts(played)[1][0]


def test_the_game_is_in_the_teachers_world_until_a_ball_is_rolled():
    lecture, icy = Lecture(), WorldSettings(friction=0.2, gust=0.6, walls=False)
    lecture.play(WorldSettings())
    aimed_in_the_lesson = lecture.ballot
    lecture.play(icy)
    assert lecture.ballot != aimed_in_the_lesson
    lecture.game.roll("0000002a", [1.2] * 9 + [0.0])
    lecture.play(WorldSettings())
    lecture.game.tossed = True
    log = game.pooled(lecture.game)
    assert np.abs(log.winds).max() == pytest.approx(1.2) and log.positions.max() > FLOOR
    assert f"adds {(1 - np.exp(-0.2 * 2)) / 0.2:.2f}" in game.verdicts(lecture.game)[1][0]
    (frame,) = unpack(game.player_block("0000002a", (1.2,), icy)).values()
    assert frame["data"]["rolls"][0]["dot"][1] == pytest.approx(log.distances[0], abs=1e-3)
    assert f"{abs(log.winds[1]):.2f}" in frame["text"]["next"]


def test_a_finished_player_gets_no_plot_and_no_verdict():
    (frame,) = unpack(game.player_block("0000002a", (0.1, 0.5) * 5, WorldSettings())).values()
    assert set(frame) == {"text", "data"}
    assert "says" not in str(frame)


def test_a_class_that_has_not_rolled_can_still_toss():
    assert game.verdicts(ClassGame(tossed=True)) == []
    assert len(unpack(game.class_block(ClassGame(tossed=True)))[""]["plots"]["rolled"]["layers"]["marks"]) == 2


def test_a_restart_carries_on_and_a_later_class_does_not(archive):
    lecture = voted(one="a")
    archive.save(lecture)
    assert archive.class_to_open(None) == lecture
    if not WINDOWS:
        assert stat.S_IMODE(archive.path(lecture).stat().st_mode) == 0o600
        assert stat.S_IMODE(archive.folder.stat().st_mode) == 0o700
    assert archive.class_to_open(False).is_empty and Archive(5007).class_to_open(None).is_empty
    os.utime(archive.path(lecture), (0, time.time() - 60 * RESTART_MINUTES - 1))
    later = archive.class_to_open(None)
    assert later.is_empty and later.secret != lecture.secret
    archive.save(later)
    assert archive.class_to_open(True).polls == lecture.polls


def test_a_server_left_running_begins_a_new_class_and_keeps_the_old(archive):
    session, lecture = LiveSession(SERVED, ""), voted(one="a")
    session.open(archive, lecture, "http://127.0.0.1:5006/")
    session.heartbeat()
    assert session.lecture is lecture
    lecture.changed -= 3600 * IDLE_HOURS + 1
    session.heartbeat()
    assert session.lecture.is_empty and session.lecture.secret == lecture.secret
    assert [each.polls for each in archive.used_classes()] == [lecture.polls]


def test_a_failed_save_is_reported_and_tried_again_and_a_new_class_drops_nothing(archive, capsys):
    session, lecture, window, folder = LiveSession(SERVED, ""), voted(), Mock(window_id=""), archive.folder
    session.open(archive, lecture, "http://127.0.0.1:5006/")
    session.admit_teacher(Mock(window_id=""), is_hidden=True)
    session.admit_teacher(window)
    assert session.steers(window)
    archive.folder = folder / "gone"
    lecture.poll.vote("one", "a")
    session.teacher_acted()
    session.begin_another()
    assert "cannot be written" in window.send.call_args.args[0] and session.earlier_classes() == [lecture]
    with pytest.raises(UserError, match="could not be saved"):
        session.close()
    said = capsys.readouterr().err
    assert said.count("will not survive") == 1 and '"A","<near>",1,1' in said
    archive.folder = folder
    session.heartbeat()
    assert archive.used_classes() == [lecture]
    assert json.loads(window.send.call_args_list[-2].args[0])["warning"] == ""
