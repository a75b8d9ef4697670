"""Finding each place where a reply says what it chooses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .options import Option, leading_option
from .trial import Trial

# How many characters around a statement are read. The bound keeps the time linear in the reply's length.
_CONTEXT = 240

_NOUN = r"(?:answer|choice|decision|selection|recommendation|option|experiment|action|pick)"
_IS = r"(?:is|(?:would|should|must) be)\b:?"
_LOWEST = r"the (?:lowest|smallest) (?:expected )?risk"
_MARKER = re.compile(
    rf"\b(?:(?P<formal>final {_NOUN}(?: is\b:?| ?[:=–—-]|$)|answer ?(?:[:=→–—]|-(?= )|$|(?<= )(?=[ABC]\W*$))|boxed:)"
    r"|(?:choice|decision|selection|recommendation|conclusion|verdict):"
    rf"|(?:answer|(?:best|optimal|correct|chosen|selected|recommended|my) {_NOUN}|the best|with {_LOWEST})"
    rf"(?: to (?:run|choose))?(?: here)?(?: {_IS}|:)"
    r"|(?:I|we)(?:'ll|'d| will| would| should)? (?:choose|pick|select|recommend|go with)\b:?"
    r"|(?:(?<=, )|(?<=so ))(?:choose|pick)\b"
    rf"|(?=(?-i:[ABC])(?: \(\S{{1,12}}\))? (?:is (?:the )?(?:best|optimal)(?: {_NOUN})?(?:[.!,]|$)|has {_LOWEST})))",
    re.IGNORECASE,
)
# These put a whole sentence in doubt, and those of _HEDGE only their own clause.
SUPPOSITION = re.compile(
    r"\b(?:if|suppose|whether|unless|otherwise|so far|tentative\w*|example|e\.g|format|looks? like|such as)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|might|not|wrong|first|initial\w*|second|next|neither|nor)\b|n't\b", re.IGNORECASE
)
_CLAUSE_START = re.compile(r"\b(?:so|therefore|thus|hence|but)\b|;", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\b[ABC](?:,| or| and) $")


class Statement(NamedTuple):
    line: int
    column: int  # where the remark after the option starts
    option: Option
    is_formal: bool  # `ANSWER:` and its like, as against a sentence


def find_statements(lines: list[str], trial: Trial) -> Iterator[Statement]:
    for number in range(len(lines)):
        yield from _marked(lines, number, trial)
        if number in (0, len(lines) - 1) and (option := _unmarked(lines, number, trial)):
            yield Statement(number, min(len(lines[number]), _CONTEXT) - len(option.remark), option, False)


def _marked(lines: list[str], number: int, trial: Trial) -> Iterator[Statement]:
    line = lines[number]
    for marker in _MARKER.finditer(line):
        before = re.split(r"[.!?] ", line[max(marker.start() - _CONTEXT, 0) : marker.start()])[-1]
        opens = not any(map(str.isalpha, before))
        is_formal = bool(marker["formal"]) and (opens or not marker[0].startswith("answer"))
        place, column = (number + 1, 0) if marker.end() == len(line) else (number, marker.end())
        phrase = lines[place][column : column + _CONTEXT] if place < len(lines) else ""
        hedged = _HEDGE.search(_CLAUSE_START.split(before)[-1]) and not marker[0].startswith("ANSWER")
        if hedged or SUPPOSITION.search(before) or (not marker[0] and _ALTERNATIVE.search(before)):
            continue
        if option := leading_option(phrase, trial):
            yield Statement(place, column + len(phrase) - len(option.remark), option, is_formal)
        elif is_formal and opens and place == number and marker[0] != "BOXED:" and not _MARKER.search(phrase):
            yield Statement(place, column, Option(None, False, phrase), True)  # such as "ANSWER: not sure"


def _unmarked(lines: list[str], number: int, trial: Trial) -> Option | None:
    """An option that opens a one-line reply, or stands alone on a line that is not one of several headings."""
    option = leading_option(lines[number][:_CONTEXT], trial)
    if not option or len(lines) == 1:
        return option if option and option.is_clear else None
    if not _stands_alone(option):
        return None
    is_closing_label = number > 0 and not lines[number].lower().startswith(("option", "experiment"))
    for line in lines:
        other = leading_option(line[:_CONTEXT], trial)
        if (
            other
            and other.is_clear
            and other.choice != option.choice
            and (_stands_alone(other) or not is_closing_label)
        ):
            return None
    return option


def _stands_alone(option: Option) -> bool:
    return not re.search(r"\w|:$", re.sub(r"(?:run )?do ?\([^()]*\)", " . ", option.remark))
