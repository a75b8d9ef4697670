"""All that one class has done: where the teacher is, each question's votes, and the balls that were rolled."""

import hmac
import re
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from ...sim.world import LESSON_WORLD
from ..lessons.lesson import LETTERS
from ..lessons.quiz import Key
from ..lessons.responses import MOST_CHARACTERS, read_number

MOST_VOTERS = 2000  # in one vote or game
GAME = "game"


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass(frozen=True)
class Question:
    name: str  # "Step 3", "Case 2" or "Asked 1"
    title: str
    story: str
    prompt: str
    options: dict[str, str]  # by letter
    right: list[str]
    explanation: str
    reveal: dict[str, str]  # the settings at which the widget shows the answer
    picture: str = ""  # markup from the package's own templates
    settings: str | None = None  # those that it depends on, as in a link; version 1 of the class's file kept none
    kind: Literal["choice", "opinion", "number", "text"] = "choice"
    markup: dict[str, str] = field(default_factory=dict)  # the HTML of a lesson's words, by field or by letter
    figure: float | None = None  # the right number, if there is one
    within: float = 0
    answer: str = ""  # that number as it is said

    @property
    def key(self) -> Key:
        return Key("".join(self.right), self.figure, self.within)

    def allows(self, answer: str) -> bool:
        if self.kind == "number":
            return read_number(answer) is not None
        if self.kind == "text":
            return bool(answer.strip()) and len(answer) <= MOST_CHARACTERS
        return answer in self.options

    def continues(self, earlier: "Question") -> bool:
        """Can they share a tally? Other settings can give the same step other words, or another answer."""
        if (self.name, self.kind, self.right, self.answer) != (
            earlier.name,
            earlier.kind,
            earlier.right,
            earlier.answer,
        ):
            return False
        if self._asked == earlier._asked and (self.story, self.picture) == (earlier.story, earlier.picture):
            return True
        # Since version 1, stories and pictures have been reworded around the same numbers, and "dice" is "noise".
        same_numbers = re.findall(r"\d+", self.story) == re.findall(r"\d+", earlier.story)
        return earlier.settings is None and same_numbers and self._asked == earlier._asked.replace("dice", "noise")

    @property
    def _asked(self) -> str:
        return repr((self.title, self.prompt, self.options))


@dataclass
class Poll:
    question: Question
    rounds: list[dict[str, str]] = field(default_factory=lambda: [{}])  # each voter's letter, or what she typed
    phase: Literal["voting", "tallied", "revealed"] = "voting"

    def is_open_to(self, voter: str) -> bool:
        return self.phase == "voting" and (voter in self.rounds[-1] or len(self.rounds[-1]) < MOST_VOTERS)

    def vote(self, voter: str, answer: str) -> None:
        if self.is_open_to(voter) and self.question.allows(answer):
            self.rounds[-1][voter] = answer

    def last_vote(self, voter: str) -> str | None:
        """In whichever round she last voted."""
        return next((votes[voter] for votes in reversed(self.rounds) if voter in votes), None)

    def close(self) -> None:
        if self.phase == "voting":
            self.phase = "tallied"

    def reopen(self) -> None:
        """A tally that the class has seen never changes, so new votes go into a round of their own."""
        if self.phase != "voting" and self.rounds[-1]:
            self.rounds.append({})
        self.phase = "voting"

    def right_in(self, tally: Counter[str]) -> int:
        return sum(count for answer, count in tally.items() if self.question.key.accepts(answer))

    @property
    def tallies(self) -> list[Counter[str]]:
        return [Counter(votes.values()) for votes in self.rounds if votes]


@dataclass(frozen=True)
class WorldSettings:
    friction: float = LESSON_WORLD.friction
    gust: float = LESSON_WORLD.gust
    walls: bool = True


@dataclass
class ClassGame:
    number: int = 1
    rolls: dict[str, list[float]] = field(default_factory=dict)  # each player's nudges
    tossed: bool = False
    world: WorldSettings = WorldSettings()

    def roll(self, player: str, nudges: list[float]) -> None:
        """`nudges` are all of the player's so far. Those that were rolled already cannot be taken back."""
        before = self.rolls.get(player, [])
        has_room = bool(before) or len(self.rolls) < MOST_VOTERS
        if not self.tossed and has_room and len(nudges) > len(before) and nudges[: len(before)] == before:
            self.rolls[player] = nudges


@dataclass
class Lecture:
    secret: str = field(default_factory=new_secret)
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    began: float = field(default_factory=time.time)
    changed: float = field(default_factory=time.time)
    steering_window: str = ""  # the id of the teacher's window that the phones follow
    query: str | None = None  # of that window, once she has opened it
    shown: str = ""  # the key of the block on her page
    place: str = ""  # a poll's key, GAME, or nothing for the phones to do
    is_asking: bool = False  # Is the poll one that she has just made up, over whatever her page shows?
    answers: bool = True  # Does the teacher's page show them?
    polls: dict[str, Poll] = field(default_factory=dict)
    game: ClassGame = field(default_factory=ClassGame)

    @property
    def poll(self) -> Poll | None:
        return self.polls.get(self.place)

    @property
    def is_revealed(self) -> bool:
        return self.answers and self.poll is not None and self.poll.phase == "revealed"

    @property
    def ballot(self) -> str:
        """What the phones are answering now. An answer that was delayed must not count for something else."""
        return self._ballot(self.place, len(self.poll.rounds) if self.poll else self.game.number)

    def _ballot(self, place: str, number: int) -> str:
        return f"{self.key}/{place}/{number}"

    def votes_of(self, voter: str) -> dict[str, str]:
        """By ballot, so that a phone that was offline can see whether its vote arrived."""
        return {
            self._ballot(place, number): votes[voter]
            for place, poll in self.polls.items()
            for number, votes in enumerate(poll.rounds, 1)
            if voter in votes
        }

    @property
    def vote_count(self) -> int:
        return sum(len(votes) for poll in self.polls.values() for votes in poll.rounds)

    @property
    def is_empty(self) -> bool:
        return not (self.vote_count or self.game.rolls)

    def voter(self, cookie: str) -> str:
        """A browser's name in this class alone. Its cookie is never kept."""
        return hmac.digest(self.secret.encode(), f"{self.key}{cookie}".encode(), "sha256")[:6].hex()

    def ask(self, question: Question, revealed: bool) -> None:
        """The vote follows the teacher's page: it is closed whenever that shows the answer."""
        asked_before = [place for place, poll in self.polls.items() if question.continues(poll.question)]
        self.place = asked_before[-1] if asked_before else secrets.token_hex(6)
        poll = self.polls.setdefault(self.place, Poll(question))
        poll.question = question  # Its explanation follows the seed.
        if revealed:
            poll.phase = "revealed"
        elif poll.phase == "revealed":
            poll.reopen()

    def ask_the_class(self, words: str, letters: int) -> None:
        """With no `letters` it asks for a number. With no `words` she has only said it aloud."""
        number = 1 + sum(poll.question.name.startswith("Asked") for poll in self.polls.values())
        options, kind = dict.fromkeys(LETTERS[:letters], ""), "opinion" if letters else "number"
        prompt = words.strip()[:MOST_CHARACTERS] or "Answer the question that your teacher has asked."
        self.stop_asking()
        self.ask(Question(f"Asked {number}", "", "", prompt, options, [], "", {}, settings="", kind=kind), False)
        self.is_asking = True

    def stop_asking(self) -> None:
        if self.is_asking and self.poll:
            self.poll.close()
            self.is_asking, self.place = False, ""

    def play(self, world: WorldSettings) -> None:
        """The game follows the world of the teacher's page until the first ball is rolled."""
        self.place = GAME
        if world != self.game.world and not self.game.rolls:
            self.play_again(world)

    def play_again(self, world: WorldSettings) -> None:
        self.game = ClassGame(self.game.number + 1, world=world)
