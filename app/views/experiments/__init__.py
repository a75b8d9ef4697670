"""Which experiment? Cases in which several causal worlds fit the same data."""

import math
from dataclasses import replace
from functools import partial

import param

from ....sim.choice import standard_cases
from ...lessons.cases.deck import LETTERS, MOST_CASES_ON_A_PAGE, deck_in_links, fingerprint
from ...render.section import Edition, Part, PlotLayout, Section, Work
from ...settings.parameters import Role, Text, about
from ...settings.rules import BLANK, Entry
from .frames import NO_CHOICE, case_block, score_block

_CHOICES = {NO_CHOICE: BLANK} | {letter: letter for letter in LETTERS}


class Settings(param.Parameterized):
    case = param.Integer(
        default=0,
        bounds=(0, MOST_CASES_ON_A_PAGE),
        label="Case",
        doc="The case shown, from 1; 0 is the two-bit example",
        metadata=about(Role.HIDEABLE | Role.PLACE | Role.FLAG),
    )
    choice = param.Selector(default=NO_CHOICE, objects=list(_CHOICES), label="Choice", doc="The choice in that case")
    choices = Text(
        regex=rf"^[abcs{BLANK}]{{0,{MOST_CASES_ON_A_PAGE + 1}}}$",
        allows="the letters a, b, c, s and _",
        label="Your choices",
        doc="A letter for each case, from case 0: a, b, c, s for stop, or _ for none yet",
        metadata=about(Role.WORK),
    )
    deck = Text(
        regex=r"^([0-9a-f]{8})?$",
        allows="eight of the characters 0 to 9 and a to f",
        label="Deck",
        doc="The fingerprint of the cases that the choices were made on; none for the standard ones",
        metadata=about(Role.SOLUTION),
    )


def _adapt(section: Section, edition: Edition) -> Section:
    deck = standard_cases() if edition.cases is None else edition.cases
    parts = {
        "case": Part(partial(case_block, deck), ("case", "seed"), "choice", ("case",)),
        "score": Part(partial(score_block, deck), ()),
    }
    limits = {
        "case": {"max": len(deck), "allows": f"a whole number from 0 to {len(deck):,}"},
        "deck": {"fingerprint": fingerprint(deck), "written": deck_in_links(deck)},
    }
    return replace(section, parts=parts, limits=limits)


SECTION = Section(
    "experiments",
    "Which experiment?",
    position=30,
    views=("experiments",),
    height=900,
    settings=Settings,
    work={"choices": Work("choice", companions=("deck",))},
    rules=[Entry("choice", of="choices", at="case", first=0, letters=_CHOICES)],
    flags={"chosen": ["case !choice=none", "!choice=none !choice=c"]},  # The warm-up has no experiment C.
    inner_plots={
        "teaching": PlotLayout(
            "What each experiment teaches", "information (nats)", "", "bands labels", margin="--margin-wide"
        )
    },
    adapt=_adapt,
    facts={"nats_in_a_bit": math.log(2), "strip_length": 13},
)
