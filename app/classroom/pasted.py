"""Finding the page's links in whatever a student pasted: words, HTML, or a link that a mail scanner wrapped."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

_MOST_WRAPPINGS = 4
_LINK_END = re.compile(r"&(?:lt|gt|quot|nbsp|#39|#160);|[\u200b\ufeff]|[,;](?=https?://)")
_FOLDED_LINE = re.compile(r"(?<=[\w%&,.=+-]) ?\r?\n(?=[\w%,.+-]*+[=&][\w%&,.=+-]*+(?:\s|$))")
_QUERY = re.compile(r"""\?([^\s<>"'“”‘’\[\]()?#]++)""")
_PERCENT_WRAPPED = re.compile(r"""https?(?:%(?:25)*3a|:(?=//[^\s&?]{0,500}%3f))[^\s&<>"]*+""", re.IGNORECASE)
_PROOFPOINT_2 = re.compile(r"https?-3A__[\w.-]*+")
_PROOFPOINT_3 = re.compile(r"/v3/__(\S{1,4000}?)__;([\w-]*+)!")
_RUN_LENGTHS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


def queries_in(cell: str) -> list[str]:
    """The query of each link in this text, in order. A wrapped link gives its own query, in place of the wrapper's."""
    words = _FOLDED_LINE.sub("", _LINK_END.sub(" ", cell)).replace("&amp;", "&").split()
    found = (query.rstrip(".,;:!*`。") for word in words for query in _queries(word, _MOST_WRAPPINGS))
    return [query for query in found if "=" in query]


def _queries(word: str, depth: int) -> Iterator[str]:
    inner = [query for link in _unwrapped(word) for query in _queries(link, depth - 1)] if depth else []
    yield from inner or _QUERY.findall(word)


def _unwrapped(word: str) -> Iterator[str]:
    if match := _PROOFPOINT_3.search(word):
        with suppress(ValueError):
            yield _with_stars_replaced(match[1], base64.urlsafe_b64decode(f"{match[2]}==").decode())
    elif match := _PROOFPOINT_2.search(word):
        yield unquote(match[0].translate(str.maketrans("-_", "%/")))
    else:  # Outlook's Safe Links, Google's redirect and most others percent-encode the whole link.
        yield from map(unquote, _PERCENT_WRAPPED.findall(word))


def _with_stars_replaced(link: str, removed: str) -> str:
    """Proofpoint's third format puts * for one removed character, and **A, **B, … for a run of 2, 3, …."""
    letters = iter(removed)

    def restore(stars: re.Match[str]) -> str:
        return "".join(next(letters, "") for _ in range(_RUN_LENGTHS.index(stars[1]) + 2 if stars[1] else 1))

    return re.sub(r"\*(?:\*([\w-]))?", restore, link, flags=re.ASCII)
