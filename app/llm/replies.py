"""Reading a model's reply. Formatting is forgiven, but nothing is guessed from prose."""

import re

from ..cases.answers import choice_named
from .trial import Trial

_MARKUP = re.compile(r"""\\(?:boxed|textbf|text)|\\[()\[\]]|[*_`#$"'{}<>\[\]]""")
# A label, perhaps followed by what it stands for: "B", "(B)", "Option B: run do(Y=0)", "STOP: run no experiment".
_OPTION = re.compile(
    r"(?:(?:option|experiment) )?\(?(?P<label>[ABC]|[XY]=[01]|STOP)\)?"
    r"(?:[ :,.–—-]+\(?(?:run )?(?:(?P<experiment>do ?\([^()]*\))|(?P<none>no experiment[ ,a-z]*))\)?)?",
    re.IGNORECASE,
)
# The bounds on the digits keep a mean of such numbers finite.
_NUMBER = re.compile(r"([-+]?(?:\d{1,9}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)(?: nats?)?", re.IGNORECASE)


def read_choice(reply: str, trial: Trial) -> int | None:
    """The choice after the last `ANSWER:`, or in a reply that holds nothing else. None if it is unreadable."""
    stated = _last_value(reply, "ANSWER")
    return read_option(_bare(reply) if stated is None else stated, trial)


def read_option(text: str, trial: Trial) -> int | None:
    """The choice that a label or an experiment's name stands for. A label beside another's name is unreadable."""
    option = _OPTION.fullmatch(text)
    if not option:
        return choice_named(text)
    choice = trial.options.get(option["label"].upper(), choice_named(option["label"]))
    meaning = "stop" if option["none"] else option["experiment"]
    return choice if not meaning or choice_named(meaning) == choice else None


def read_number(reply: str, name: str) -> float | None:
    """The number on the last line `name: …`, after any working that ends in an equals sign."""
    result = re.split("[=≈]", _last_value(reply, name) or "")[-1]
    number = _NUMBER.fullmatch(result.strip())
    return float(number[1]) if number else None


def _last_value(reply: str, name: str) -> str | None:
    """The first line of text after the last `name:`."""
    *before, after = re.split(rf"\b{name.replace(' ', ' ?')} *[:=]", _MARKUP.sub("", reply), flags=re.IGNORECASE)
    return _bare(after.lstrip().partition("\n")[0]) if before else None


def _bare(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split()).rstrip(".!")
