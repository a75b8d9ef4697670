"""Reading a model's reply: one clear final choice, whatever surrounds it, and nothing from an ambiguous one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...sim.choice import CHOICES, STOP
from .markup import plain_lines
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
_SECOND_THOUGHT = re.compile(
    r"(?:^|[.!?,(—-] ?)(?:but |oh,? )?(?:(?:wait|hmm+|hold on|actually(?! \w+ing)|edit|update(?=:)|oops"
    r"|sorry(?! for)|I meant?|my mistake|scratch that"
    r"|correction|on (?:second thoughts?|reflection|closer)|or (?:maybe|perhaps|is it))\b|no[,.]|^or \w+\W*$"
    r"|let(?: me|'s) (?:re(?:c|d|-|th)|double|check|verify))",
    re.IGNORECASE | re.MULTILINE,
)
# A later sentence that puts an option first, unless it only supposes: "it should be C", "C is better".
_PREFERENCE = re.compile(
    r"(?:should be|(?:switch|change)(?: \w+){0,2} to|prefer) (?:option )?([ABC])\b"
    r"|\b([ABC]) (?:is|has) (?:\w+ )?(?:better|best|lower|lowest)\b(?! for| at)"
)
_OBJECTION = re.compile(r"\b(?:but|however|yet|now|next)\b", re.IGNORECASE)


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


def read_choice(reply: str, trial: Trial, *, cut_short: bool = False) -> int | None:
    """The reply's final choice, or None if it is unreadable. `cut_short` says that a limit ended the reply."""
    lines = plain_lines(reply)
    final = _final_statement(list(find_statements(lines, trial)), lines)
    if not final or not final.option.is_clear:
        return None
    after = "\n".join([lines[final.line][final.column :], *lines[final.line + 1 :]])
    preferred = (" ".join(labels) for sentence in _asserted(after) for labels in _PREFERENCE.findall(sentence))
    if _SECOND_THOUGHT.search(after) or any(
        mentions_rival(label.strip(), final.option.choice, trial) for label in preferred
    ):
        return None
    if cut_short and not (final.is_formal and (final.line == 0 or not after)):
        return None
    # A choice in a mere sentence may be a step of the working, so the reply must not go on to weigh another.
    objection = None if final.is_formal else _OBJECTION.search(after)
    if objection and (mentions_rival(after[objection.end() :], final.option.choice, trial) or after[-1].isalnum()):
        return None
    return final.option.choice


def _asserted(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"[.!?] |\n", text) if not SUPPOSITION.search(sentence)]


def _final_statement(statements: list[Statement], lines: list[str]) -> Statement | None:
    """The last formal statement, if those after it agree. With no formal one, all must agree."""
    formal = [statement for statement in statements if statement.is_formal]
    standing = statements[statements.index(formal[-1]) :] if formal else statements
    if len({statement.option.choice for statement in standing}) != 1:
        return None
    if len(formal) > 1 and _are_alternatives(formal[-2], formal[-1], lines):
        return None
    return formal[-1] if formal else statements[-1]


def _are_alternatives(earlier: Statement, later: Statement, lines: list[str]) -> bool:
    """Two answers in a row are a list of options, where one that follows more thought is a correction."""
    differ = earlier.option.choice not in (later.option.choice, None)
    corrected = _SECOND_THOUGHT.search(f"{earlier.option.remark}\n{lines[later.line]}")
    only_later_is_final = "final" in lines[later.line].lower() and "final" not in lines[earlier.line].lower()
    return differ and later.line - earlier.line <= 1 and not (corrected or only_later_is_final)
