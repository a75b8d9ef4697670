"""Reading the numbers that the `steps` condition asks for."""

import re

from .markup import plain_lines
from .trial import Trial

# For each kind of number, what the model gave (None if nothing readable) beside the exact value.
Steps = dict[str, list[tuple[float | None, float]]]

_NAME = r"Q\d|LIKELIHOOD|POSTERIOR|RISK ?\(?[ABC]\)?"
# A name counts only where it opens a line or an item of a list, and not inside a formula.
_NAMED = re.compile(rf"(?:[-•] ?|\d{{1,2}}[.)] )?({_NAME})(?: \([^()]{{0,60}}\))? ?([:=≈])(.*)", re.IGNORECASE)
_NEXT_ITEM = re.compile(rf"[,;] ?(?=(?:{_NAME}) ?:)", re.IGNORECASE)
_REMARK = re.compile(r"(?<=[\ds]) \([a-z]{2}", re.IGNORECASE)
# The bounds on the digits keep a mean of such numbers finite.
_NUMBER = re.compile(r"~?([-+]?(?:\d{1,9}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)(?: nats?)?[.,;]?", re.IGNORECASE)


def read_steps(reply: str, trial: Trial) -> Steps:
    given = read_numbers(reply)
    return {
        kind: [(given.get(name.replace(" ", "")), exact) for name, exact in values.items()]
        for kind, values in trial.steps.items()
    }


def read_numbers(reply: str) -> dict[str, float]:
    """Each name's number, such as `Q1` or `RISKA`. A line in the form asked for outranks any line of working."""
    found = []
    for line in plain_lines(reply):
        for named in filter(None, map(_NAMED.match, _NEXT_ITEM.split(line))):
            *working, result = re.split("[=≈]", _REMARK.split(named[3])[0])
            if number := _NUMBER.fullmatch(result.strip()):
                rank = (named[2] == ":", not any(map(str.strip, working)))
                found.append((rank, re.sub(r"\W", "", named[1]).upper(), float(number[1])))
    # The sort is stable, so of two lines of one rank the later stands.
    return {name: number for _, name, number in sorted(found, key=lambda item: item[0])}
