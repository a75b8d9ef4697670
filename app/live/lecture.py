"""All that one class has done: where the teacher is, each question's votes, and the balls that were rolled."""

import hashlib
import hmac
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

MOST_VOTERS = 2000  # in one vote or game
GAME = "game"


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass(frozen=True)
class Question:
    name: str  # "Step 3" or "Case 2"
    title: str
    story: str
    prompt: str
    options: dict[str, str]  # by letter
    right: list[str]
    explanation: str
    reveal: dict[str, str]  # the settings at which the widget shows the answer
    picture: str = ""  # markup from the package's own templates

    @property
    def key(self) -> str:
        """Other settings or another deck can make another question of the same step. Phones see this key."""
        asked = (self.name, self.title, self.story, self.prompt, self.options, self.picture)
        return hashlib.sha256(repr(asked).encode()).hexdigest()[:12]


@dataclass
class Poll:
    question: Question
    rounds: list[dict[str, str]] = field(default_factory=lambda: [{}])  # each voter's letter
    phase: Literal["voting", "tallied", "revealed"] = "voting"

    def vote(self, voter: str, letter: str) -> None:
        votes = self.rounds[-1]
        if self.phase == "voting" and letter in self.question.options and (voter in votes or len(votes) < MOST_VOTERS):
            votes[voter] = letter

    def close(self) -> None:
        if self.phase == "voting":
            self.phase = "tallied"

    def reopen(self) -> None:
        """A tally that the class has seen never changes, so new votes go into a round of their own."""
        if self.phase != "voting" and self.rounds[-1]:
            self.rounds.append({})
        self.phase = "voting"

    @property
    def tallies(self) -> list[Counter[str]]:
        return [Counter(votes.values()) for votes in self.rounds if votes]


@dataclass
class ClassGame:
    number: int = 1
    rolls: dict[str, list[float]] = field(default_factory=dict)  # each player's nudges
    tossed: bool = False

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
    query: str | None = None  # of the teacher's page, once she has opened it
    shown: str = ""  # the key of the block on her page
    place: str = ""  # a poll's key, GAME, or nothing for the phones to do
    answers: bool = True  # Does the teacher's page show them?
    polls: dict[str, Poll] = field(default_factory=dict)
    game: ClassGame = field(default_factory=ClassGame)

    @property
    def poll(self) -> Poll | None:
        return self.polls.get(self.place)

    @property
    def ballot(self) -> str:
        """What the phones are answering now. An answer that was delayed must not count for something else."""
        return f"{self.key}/{self.place}/{len(self.poll.rounds) if self.poll else self.game.number}"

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
        self.place = question.key
        poll = self.polls.setdefault(self.place, Poll(question))
        poll.question = question  # The same words may have another answer, at another seed.
        if revealed:
            poll.phase = "revealed"
        elif poll.phase == "revealed":
            poll.reopen()
