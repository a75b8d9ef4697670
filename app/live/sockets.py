"""The two kinds of connection. Either is refused if another site's page opens it."""

import asyncio
import contextlib
import json
import time
from typing import Any

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..errors import UserError
from ..page.schema import parse
from .access import is_own_site, voter_cookie
from .lecture import GAME, MOST_VOTERS
from .questions import question_for, world_for
from .session import LiveSession

MOST_MESSAGES = 30  # from one phone in a second; a held arrow key sends about as many
NO_COOKIE, FULL, REFUSED = 4001, 4002, 4003  # as in js/phone.js


class _Socket(WebSocketHandler):
    def initialize(self, session: LiveSession) -> None:
        self.session = session

    def check_origin(self, origin: str) -> bool:
        return is_own_site(origin, self.request, self.session)

    @property
    def ping_interval(self) -> float:
        """A phone that has gone to sleep stops answering, and is then no longer counted as here."""
        return 20

    def send(self, text: str) -> None:
        with contextlib.suppress(WebSocketClosedError):
            # A screen that leaves in the middle of a message is no fault.
            self.write_message(text).add_done_callback(lambda sent: sent.cancelled() or sent.exception())

    def read(self, message: str | bytes) -> Any:
        try:
            return json.loads(message)
        except (ValueError, RecursionError):
            return None


class PhoneSocket(_Socket):
    cookie = content = ""  # `content` is what it was last sent.
    _second, _messages = 0, 0

    @property
    def max_message_size(self) -> int:
        return 4096  # the longest text, in any script

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.cookie = voter_cookie(self.request)
        if not self.cookie:
            return self.close(NO_COOKIE)
        if len(self.session.phones) >= 2 * MOST_VOTERS:
            return self.close(FULL)
        return self.session.admit_phone(self)

    def on_close(self) -> None:
        self.session.phones.discard(self)
        self.session.tell_teachers_soon()

    def _is_flooding(self) -> bool:
        second = int(time.monotonic())
        self._second, self._messages = second, self._messages + 1 if second == self._second else 1
        return self._messages > MOST_MESSAGES

    def on_message(self, message: str | bytes) -> None:
        if self not in self.session.phones or self._is_flooding():
            return self._refuse()
        lecture = self.session.lecture
        match self.read(message):
            case {"ballot": ballot} if ballot != lecture.ballot:
                return self.session.refresh(self)
            case {"ballot": _, "vote": str(answer)} if lecture.poll:
                lecture.poll.vote(lecture.voter(self.cookie), answer)
            case {"ballot": _, "rolls": str(text)} if lecture.place == GAME:
                with contextlib.suppress(UserError):
                    lecture.game.roll(lecture.voter(self.cookie), parse("rolls", text))
            case _:
                return self._refuse()
        return self.session.answered(self)

    def _refuse(self) -> None:
        self.on_close()
        self.close(REFUSED)


class TeacherSocket(_Socket):
    window_id = ""  # It lasts through a reload.

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.window_id = self.get_argument("window", "")
        self.session.admit_teacher(self, is_hidden=self.get_argument("visibility", "") == "hidden")

    def on_close(self) -> None:
        self.session.teachers.discard(self)

    async def on_message(self, message: str | bytes) -> None:
        session, lecture = self.session, self.session.lecture
        match self.read(message):
            case {"classId": key} if key != lecture.key:
                return session.tell_teachers()
            case {"do": "steer"}:
                return session.hand_over(self)
            case _ if not session.steers(self):
                return session.tell_teachers()
            case {"show": str(block), "answers": bool(answers), "query": str(query)} if (
                lecture.is_asking and block == lecture.shown
            ):
                lecture.answers, lecture.query = answers, query  # Her own question stays until she moves on.
            case {"show": str(block), "revealed": bool(revealed), "answers": bool(answers), "query": str(query)}:
                question = await asyncio.to_thread(question_for, session.config, block)
                if not session.steers(self):  # Another window took over in the meantime.
                    return None
                lecture.stop_asking()
                if question:
                    lecture.ask(question, revealed)
                elif world := world_for(session.config, block):
                    lecture.play(world)
                else:
                    lecture.place = ""
                lecture.shown, lecture.answers, lecture.query = block, answers, query
            case {"do": "ask", "words": str(words), "letters": 0 | 2 | 3 | 4 | 5 as letters}:
                lecture.ask_the_class(words, int(letters))
            case {"do": "done"}:
                lecture.stop_asking()
            case {"do": "tally"} if lecture.poll:
                lecture.poll.close()
            case {"do": "again"} if lecture.poll and lecture.poll.phase == "tallied":
                lecture.poll.reopen()
            case {"do": "toss"}:
                lecture.game.tossed = True
            case {"do": "replay"} if world := world_for(session.config, lecture.shown):
                lecture.play_again(world)
            case {"do": "new"}:
                return session.begin_another()
        return session.teacher_acted()
