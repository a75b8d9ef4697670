"""Reading the option that opens a phrase, and whether the remark after it leaves that choice clear."""

import re
from typing import NamedTuple

from ...sim.choice import CHOICES, STOP
from .trial import Trial

_NAME = r"do ?\( ?[XYZ] ?= ?[01] ?\)|[XY] ?= ?[01](?![.,]?\d)"
_LEAD = re.compile(
    r"[^\w?]*(?:(?:option|experiment|choice|run|to|perform|the|intervention|clearly|therefore|thus)\b[ :(]*)*"
    rf"({_NAME}|[ABC]\b(?!['-]\w)|STOP\b|no experiment\b)",
    re.IGNORECASE,
)
# In running text only a capital is a label, "A" before most words is the article, and do(X=1) is the question.
_MENTION = re.compile(
    r"do ?\( ?(?:X ?= ?0|Y ?= ?[01]) ?\)|\b(?:X ?= ?0|Y ?= ?[01]|[BC]|STOP)\b"
    r"|\bA\b(?! (?!(?:or|and|is|if|has|would|was|too|instead)\b)[a-z])"
)
_SENTENCE_END = re.compile(r"[.!](?: |$)")
# After an option these words start a reason. Any other word, as in "A good one", makes it part of a longer phrase.
_REASON = re.compile(
    r" (?:because|since|as|with|which|for|here|it|lowest|given|due|based|by|at|run|do"
    r"|to (?:learn|tell|separate|distinguish|minimi[sz]e)|is (?:the|my|best|optimal|correct)"
    r"|(?:has|gives|yields) the (?:lowest|smallest|largest|most|best)|minimi[sz]es)\b",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:than|not|over|beats?|beating|outperforms?|versus|vs|unlike|compared|while|whereas|against|neither"
    r"|instead of|ahead of|followed by|below|(?:al)?though|because|since)\b",
    re.IGNORECASE,
)
# An aside that rules the other options out, as in "C (A and B are useless)".
_DISMISSAL = re.compile(r" ?[(:;–—-].*\b(?:uninformative|useless|worse|higher|unchanged|nothing|less)\b")
_WITHDRAWN = re.compile(
    r"\W*or\b|[^\w.!]*(?:\?|(?:if|unless|not sure|no(?! \w)|is (?:not|wrong|the worst))\b)", re.IGNORECASE
)


class Option(NamedTuple):
    choice: int | None  # None for an option that is not on offer
    is_clear: bool
    remark: str


def leading_option(phrase: str, trial: Trial) -> Option | None:
    """The option that a phrase opens with, by its label or its experiment's name. None if it opens with no option."""
    lead = _LEAD.match(phrase)
    if not lead:
        return None
    choice, remark = _meaning(lead[1], trial), phrase[lead.end() :]
    runs_on = re.match(r" [^\W\d]", remark) and not _REASON.match(remark)
    if runs_on and lead[1] in ("a", "A", "stop") and not _WITHDRAWN.match(remark) and not _MENTION.search(remark):
        return None
    sentence = _SENTENCE_END.split(remark)[0]
    compared = _COMPARISON.search(sentence)
    rivals = mentions_rival(sentence[: compared.start()] if compared else sentence, choice, trial)
    rivals = rivals and not _DISMISSAL.match(sentence)
    if gloss := re.match(rf"\W*(?:run )?({_NAME}|no experiment|(?-i:[abc]|stop)(?=\W*$))", sentence, re.IGNORECASE):
        rivals = rivals or _meaning(gloss[1], trial) != choice
    return Option(choice, choice is not None and not (runs_on or rivals or _WITHDRAWN.match(remark)), remark)


def read_option(phrase: str, trial: Trial) -> int | None:
    """The choice that a short phrase clearly makes, such as `B` or `do(Y=0)`."""
    option = leading_option(phrase, trial)
    return option.choice if option and option.is_clear else None


def mentions_rival(text: str, choice: int | None, trial: Trial) -> bool:
    """Whether another option is named. Where the labels are letters, a bare `Y=0` is only a value."""
    names = (name for name in _MENTION.findall(text) if name[0] not in "XY" or "A" not in trial.options)
    return any(_meaning(name, trial) != choice for name in names)


def _meaning(name: str, trial: Trial) -> int | None:
    name = name.upper().replace(" ", "").removeprefix("DO(").removesuffix(")")
    if name == "NOEXPERIMENT":
        return STOP
    return CHOICES.index(name) if name in CHOICES else trial.options.get(name)
