"""The running class: takes in votes and the teacher's commands, saves them, and then tells every screen."""

import asyncio
import contextlib
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..errors import UserError
from ..page.config import PageConfig
from . import pages
from .archive import Archive
from .game import class_block, player_block, verdicts, world_in
from .lecture import GAME, Lecture, new_secret
from .questions import world_for
from .tallies import as_csv

if TYPE_CHECKING:
    from .sockets import PhoneSocket, TeacherSocket

GATHER_SECONDS = 0.025  # Changes this close together share one write to the disk.
PROJECTOR_SECONDS = 0.15  # between two updates of the teacher's screen, while only phones are acting
IDLE_HOURS = 3  # A server that was left running begins a new class after so long a silence.


class LiveSession:
    archive: Archive
    lecture: Lecture
    join_url: str

    def __init__(self, config: PageConfig, prefix: str, hosts: Sequence[str] = ()) -> None:
        """`hosts` are this server's names, if a proxy keeps them from it."""
        self.config, self.prefix, self.hosts = config, prefix, hosts
        self.phones: set[PhoneSocket] = set()
        self.teachers: set[TeacherSocket] = set()
        self.one_time_key: str | None = None  # lets one browser in, once
        self._content = ""
        self._warning = ""
        self._waiting: set[PhoneSocket] = set()
        self._unsaved: dict[str, Lecture] = {}  # by key, the present class last
        self._flush_due = self._projector_due = False

    def open(self, archive: Archive, lecture: Lecture, join_url: str) -> None:
        """The port is known only once the server listens, which is before any request is taken."""
        archive.save(lecture)
        self.archive, self.lecture, self.join_url = archive, lecture, join_url
        self._content = pages.phone_content(lecture)

    def use_page(self, config: PageConfig) -> None:
        """She has saved her lesson. Her windows load it, and then say again what they show."""
        self.config = config
        self.tell_teachers()

    def begin_another(self) -> None:
        self.lecture = Lecture(secret=self.lecture.secret, steering_window=self.lecture.steering_window)
        self.teacher_acted()

    def earlier_classes(self) -> list[Lecture]:
        """The latest first. One that could not be saved is newer in memory than on the disk."""
        classes = dict(reversed(self._unsaved.items()))
        for lecture in self.archive.used_classes():
            classes.setdefault(lecture.key, lecture)
        return [lecture for key, lecture in classes.items() if key != self.lecture.key]

    def steers(self, window: "TeacherSocket") -> bool:
        return window.window_id == self.lecture.steering_window

    def admit_teacher(self, window: "TeacherSocket", is_hidden: bool = False) -> None:
        """A window that comes back never takes over by itself, since the steering one may only be reloading.

        Nor does a hidden one, such as a tab that was left open after the last class.
        """
        is_new = not window.window_id
        if is_new:
            window.window_id = new_secret()
        is_steered = any(map(self.steers, self.teachers))
        self.teachers.add(window)
        may_steer = not self.lecture.steering_window or (is_new and not is_steered)
        if may_steer and not is_hidden:
            self.hand_over(window)
        else:
            self.tell_teachers()

    def hand_over(self, window: "TeacherSocket") -> None:
        self.lecture.steering_window = window.window_id
        self.teacher_acted()

    def _note_change(self) -> None:
        self.lecture.changed = time.time()
        self._unsaved[self.lecture.key] = self.lecture

    def teacher_acted(self) -> None:
        self._note_change()
        self._content = pages.phone_content(self.lecture)
        self._waiting |= self.phones
        self._flush()
        self.tell_teachers()

    def admit_phone(self, phone: "PhoneSocket") -> None:
        # Its first ball is made now, since making the whole class's when the game begins would keep them waiting.
        player_block(self.lecture.voter(phone.cookie), (), world_in(self.config.defaults))
        self.phones.add(phone)
        self.refresh(phone)

    def answered(self, phone: "PhoneSocket") -> None:
        self._note_change()
        self.refresh(phone)

    def refresh(self, phone: "PhoneSocket") -> None:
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
            for key, lecture in list(self._unsaved.items()):  # in order, since a restart opens the newest file
                self.archive.save(lecture)
                del self._unsaved[key]
            self._warning = ""
        except (UserError, OSError) as error:
            if not self._warning:
                print(f"nudgelab: {error}; the votes will not survive a restart until this is mended", file=sys.stderr)
            self._warning = "Votes cannot be written to the disk. Make room there, or save the tallies before you stop."

    def close(self) -> None:
        """If the last try at saving fails, the terminal is the only place left for the tallies."""
        self._save()
        if lost := [lecture for lecture in self._unsaved.values() if lecture.vote_count]:
            for lecture in lost:
                print(as_csv(lecture).removeprefix("\ufeff"), file=sys.stderr)
            raise UserError(f"the votes could not be saved in {self.archive.folder}; copy their tallies from above")

    def _flush(self) -> None:
        """A phone hears that its vote counts only after a try at saving it."""
        self._flush_due = False
        self._save()
        waiting, self._waiting = self._waiting & self.phones, set()
        for phone in waiting:
            phone.send(json.dumps(self._for_phone(phone)))
            phone.content = self._content

    def _for_phone(self, phone: "PhoneSocket") -> dict[str, Any]:
        lecture, voter = self.lecture, self.lecture.voter(phone.cookie)
        view: dict[str, Any] = {"classId": lecture.key, "ballot": lecture.ballot, "votes": lecture.votes_of(voter)}
        if phone.content != self._content:
            view["content"] = self._content
        if poll := lecture.poll:
            view |= {"question": poll.question.name, "open": poll.is_open_to(voter), "lastVote": poll.last_vote(voter)}
            view["isRight"] = lecture.is_revealed and poll.question.key.accepts(view["lastVote"] or "")
        elif lecture.place == GAME and not lecture.game.tossed:
            nudges, world = lecture.game.rolls.get(voter, []), lecture.game.world
            view |= {"rolls": nudges, "world": asdict(world), "block": player_block(voter, tuple(nudges), world)}
        return view

    def tell_teachers(self) -> None:
        self._projector_due = False
        for window in list(self.teachers):
            window.send(json.dumps(self._for_teacher(window)))

    def _for_teacher(self, window: "TeacherSocket") -> dict[str, Any]:
        lecture, here = self.lecture, len({phone.cookie for phone in self.phones})
        view = {"classId": lecture.key, "windowId": window.window_id, "html": {}, "warning": self._warning}
        view |= {"joinUrl": self.join_url, "lessonVersion": self.config.lessons[""].version}
        if not self.steers(window):  # It may show another question, under which the class's votes would mislead.
            return view | {
                "flags": ["not-steering"],
                "count": pages.render("count.html", here=here, poll=None, game=None),
            }
        flags = ["steering"]
        view |= {"flags": flags, "shown": lecture.shown, "query": lecture.query}
        game = lecture.game if lecture.place == GAME else None
        view["count"] = pages.render("count.html", here=here, poll=lecture.poll, game=game)
        if poll := lecture.poll:
            flags += ["poll", poll.phase]
            view["reveal"] = poll.question.reveal
            if lecture.is_asking:
                flags.append("asking")
                view["asked"] = poll.question.prompt
            if poll.phase != "voting":
                view["html"] = {"tally": pages.render("tally_bar.html", poll=poll, revealed=lecture.is_revealed)}
        elif game:
            flags.append("game")
            if game.tossed:
                flags.append("tossed")
            if game.tossed or game.rolls:
                flags.append("played")
            if world_for(self.config, lecture.shown) != game.world:
                flags.append("other-world")
            words = verdicts(game) if lecture.answers else []
            view["html"] = {"verdicts": pages.render("verdicts.html", verdicts=words)}
            view["block"] = class_block(game)
        return view

    def heartbeat(self) -> None:
        """Shows each screen that its connection is alive, retries a failed save, and notes when the server last ran."""
        if time.time() - self.lecture.changed > 3600 * IDLE_HOURS and not self.lecture.is_empty:
            self.begin_another()
        if self._unsaved:
            self._save()
            self.tell_teachers()
        with contextlib.suppress(OSError):
            self.archive.touch(self.lecture)
        for screen in [*self.phones, *self.teachers]:
            screen.send("null")
