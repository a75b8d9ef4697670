"""Reading a sentence as a student would, and checking each claim in it against a fresh run of the library.

Words that no claim accounts for fail the test, so new wording needs a new check.
"""

import re

JOINING_WORDS = {"and", "because", "yet", "so", "but", "with", "even", "which", "where", "partly"}


class Shown(float):
    """A figure as written. It equals any value that rounds to it."""

    def __new__(cls, text):
        figure = super().__new__(cls, text.replace(",", ""))
        figure.slack = 0.5 * 10 ** -len(text.partition(".")[2]) + 1e-9
        return figure

    def __eq__(self, value):
        return bool(abs(self - value) <= self.slack)


def figures_in(text):
    """Each number that the text holds, in order."""
    return [Shown(each) for each in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text.replace("−", "-"))]


def check(sentence, claims):
    """`claims` maps wording to its test. In the wording, # is a figure and @ is some words; the test is given these."""
    unread = sentence.replace("−", "-").replace("\N{NO-BREAK SPACE}", " ")
    for wording, holds in claims.items():
        pattern = re.escape(wording).replace(r"\#", r"([-+]?\d+(?:,\d{3})*(?:\.\d+)?)").replace("@", r"([^;.:|]+)")
        if match := re.search(pattern, unread):
            kinds = re.findall("[#@]", wording)
            found = [Shown(text) if kind == "#" else text for kind, text in zip(kinds, match.groups(), strict=True)]
            assert holds(*found) if callable(holds) else holds, f"{match[0]!r} is false in {sentence!r}"
            unread = unread.replace(match[0], "|", 1)
    assert sentence and set(re.findall(r"\w+", unread)) <= JOINING_WORDS, f"{unread!r} is unchecked in {sentence!r}"


def label(settings):
    return ",".join(f"{name}={value}" for name, value in settings.items()) if isinstance(settings, dict) else None
