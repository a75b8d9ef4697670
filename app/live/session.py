"""The running class: takes in votes and the teacher's commands, saves them, and then tells every screen."""

import asyncio
import contextlib
import json
import sys
import time
from collections.abc import Sequence
from typing import Any, Protocol

from ..errors import UserError
from ..page.config import PageConfig
from . import pages
from .archive import Archive
from .game import class_block, player_block, verdicts
from .lecture import GAME, Lecture

GATHER_SECONDS = 0.025  # Changes this close together share one write to the disk.
PROJECTOR_SECONDS = 0.15  # between two updates of the teacher's screen, while only phones are acting
IDLE_HOURS = 3  # A server that was left running begins a new class after so long a silence.


class Screen(Protocol):
    def send(self, text: str) -> None: ...


class Phone(Screen, Protocol):
    cookie: str
    content: str  # what it was last sent


class LiveSession:
    archive: Archive
    lecture: Lecture
    join_url: str

    def __init__(self, config: PageConfig, prefix: str, hosts: Sequence[str] = ()) -> None:
        """`hosts` are this server's names, if a proxy keeps them from it."""
        self.config, self.prefix, self.hosts = config, prefix, hosts
        self.phones: set[Phone] = set()
        self.teachers: set[Screen] = set()
        self.one_time_key: str | None = None  # lets one browser in, once
        self._content = ""
        self._warning = ""
        self._waiting: set[Phone] = set()
        self._unsaved = self._flush_due = self._projector_due = False

    def open(self, archive: Archive, lecture: Lecture, join_url: str) -> None:
        """The port is known only once the server listens, which is before any request is taken."""
        archive.save(lecture)
        self.archive, self.lecture, self.join_url = archive, lecture, join_url
        self._content = pages.phone_content(lecture)

    def begin_another(self) -> None:
        self._save()
        self.lecture = Lecture(secret=self.lecture.secret)
        self.teacher_acted()

    def teacher_acted(self) -> None:
        self.lecture.changed, self._unsaved, self._content = time.time(), True, pages.phone_content(self.lecture)
        self._waiting |= self.phones
        self._flush()
        self.tell_teachers()

    def admit(self, phone: Phone) -> None:
        # Its first ball is made now, since making the whole class's when the game begins would keep them waiting.
        player_block(self.lecture.voter(phone.cookie), ())
        self.phones.add(phone)
        self.refresh(phone)

    def answered(self, phone: Phone) -> None:
        self.lecture.changed, self._unsaved = time.time(), True
        self.refresh(phone)

    def refresh(self, phone: Phone) -> None:
        self._waiting.add(phone)
        if not self._flush_due:
            self._flush_due = True
            asyncio.get_running_loop().call_later(GATHER_SECONDS, self._flush)
        self.tell_teachers_soon()

    def tell_teachers_soon(self) -> None:
        if not self._projector_due:
            self._projector_due = True
            asyncio.get_running_loop().call_later(PROJECTOR_SECONDS, self.tell_teachers)

    def _save(self) -> None:
        """A full disk must not stop the class, so it carries on from memory and the teacher is told."""
        try:
            self.archive.save(self.lecture)
            self._unsaved, self._warning = False, ""
        except (UserError, OSError) as error:
            if not self._warning:
                print(f"nudgelab: {error}; the votes will not survive a restart", file=sys.stderr)
            self._warning = "Votes cannot be written to the disk. Save the tallies before you stop."

    def _flush(self) -> None:
        """A phone hears that its vote counts only once that is saved."""
        self._flush_due = False
        if self._unsaved:
            self._save()
        waiting, self._waiting = self._waiting & self.phones, set()
        for phone in waiting:
            phone.send(json.dumps(self._for_phone(phone)))
            phone.content = self._content

    def _for_phone(self, phone: Phone) -> dict[str, Any]:
        lecture, voter = self.lecture, self.lecture.voter(phone.cookie)
        view: dict[str, Any] = {"classId": lecture.key, "ballot": lecture.ballot}
        view |= {} if phone.content == self._content else {"content": self._content}
        if lecture.poll:
            view["vote"] = lecture.poll.rounds[-1].get(voter)
        elif lecture.place == GAME and not lecture.game.tossed:
            nudges = lecture.game.rolls.get(voter, [])
            view |= {"rolls": nudges, "block": player_block(voter, tuple(nudges))}
        return view

    def tell_teachers(self) -> None:
        self._projector_due = False
        text = json.dumps(self._for_teacher()) if self.teachers else ""
        for teacher in list(self.teachers):
            teacher.send(text)

    def _for_teacher(self) -> dict[str, Any]:
        lecture, here = self.lecture, len({phone.cookie for phone in self.phones})
        view = {"classId": lecture.key, "flags": [], "html": {}, "warning": self._warning}
        view["count"] = pages.render("count.html", lecture=lecture, here=here, playing=lecture.place == GAME)
        if poll := lecture.poll:
            view["flags"] = ["poll", poll.phase, *(["again"] if len(poll.tallies) > 1 else [])]
            view |= {"shown": lecture.shown, "reveal": poll.question.reveal}
            if poll.phase != "voting":
                revealed = lecture.answers and poll.phase == "revealed"
                view["html"] = {"tally": pages.render("tally_bar.html", poll=poll, revealed=revealed)}
        elif lecture.place == GAME:
            view["flags"] = ["game", *(["tossed"] if lecture.game.tossed else [])]
            words = verdicts(lecture.game) if lecture.answers else []
            view["html"] = {"verdicts": pages.render("verdicts.html", verdicts=words)}
            view["block"] = class_block(lecture.game)
        return view

    def heartbeat(self) -> None:
        """Shows each screen that its connection is alive, and a later start when the server was last running."""
        if time.time() - self.lecture.changed > 3600 * IDLE_HOURS and not self.lecture.is_empty:
            self.begin_another()
        with contextlib.suppress(OSError):
            self.archive.touch(self.lecture)
        for screen in [*self.phones, *self.teachers]:
            screen.send("null")
