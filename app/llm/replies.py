"""Reading a model's reply: one clear final choice, whatever surrounds it, and nothing from an ambiguous one."""

import re

from .markup import plain_lines
from .options import mentions_rival
from .statements import SUPPOSITION, Statement, find_statements
from .trial import Trial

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
