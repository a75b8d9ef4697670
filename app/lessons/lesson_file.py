"""Reading a lesson file. All of it is checked, and a fault names its step or line and its cause."""

import hashlib
import json
import re
import tomllib
import zlib
from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from ...sim.spending import AUTOMATIC
from ..errors import UserError
from ..files.reading import printable, quoted
from ..settings.parameters import Values
from .figures import figure, sources_at
from .lesson import BUILT_IN, LETTERS, MOST_STEPS, Lesson, Step, settings_at
from .phrases import PHRASES, SETTING_PHRASES
from .quiz import BEST_STRATEGY, PLACEHOLDER
from .readouts import is_percent

FORMAT_VERSION = 1
FOLDER = Path(__file__).with_name("built_in")
_TEXT_KEYS = ("use", "name", "title", "show", "story", "question", "why", "answer")
_KEYS = (*_TEXT_KEYS, "options", "edges", "within")
_LONGEST_NAME = 60
_SPACED_NAME = re.compile(r"\{(\w*[ -][\w -]*)\}")
_EVERY_FIGURE = {"rounds": 2, "own": [0.0] * 8, "question": 2.0, "episode": 0}
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False})

Table = dict[str, Any]
ReadShow = Callable[[str], Values]


def nearest(word: str, known: Collection[str]) -> str:
    """The end of a message about a mistyped word."""
    close = get_close_matches(word.lower()[:100], sorted(known), n=1, cutoff=0.5)
    return f"; did you mean {quoted(close[0])}?" if close else ""


def built_in_text(name: str) -> str:
    return (FOLDER / f"{name}.toml").read_text(encoding="utf-8")


@cache
def our_steps() -> dict[str, Table]:
    """Every step of the built-in lessons as it is written, by name."""
    tables = [table for name in BUILT_IN for table in tomllib.loads(built_in_text(name))["step"]]
    return {table["name"]: table for table in tables if "use" not in table}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9


def _check_types(table: Table) -> None:
    for key, value in table.items():
        if key not in _KEYS:
            raise UserError(f"a step has no key {quoted(key)}{nearest(key, _KEYS) or '; it has ' + ', '.join(_KEYS)}")
        if key == "answer" and not isinstance(value, str):
            raise UserError('answer must be a letter such as "b", or the name of a figure such as "slope_state"')
        if key in _TEXT_KEYS and not isinstance(value, str):
            raise UserError(f"{key} must be text in quotation marks")
    options, edges = table.get("options", []), table.get("edges", [])
    if not (
        isinstance(options, list)
        and all(_is_number(each) or (isinstance(each, str) and each.strip()) for each in options)
    ):
        raise UserError('options must be a list of texts, such as ["Yes", "No"], and none may be empty')
    if not (isinstance(edges, list) and all(map(_is_number, edges))):
        raise UserError("edges must be a list of numbers, with no quotation marks, such as [0.5, 1]")
    if "within" in table and not (_is_number(table["within"]) and table["within"] >= 1e-6):
        raise UserError("within must be a number above 0, with no quotation marks, such as 0.05")


def _over_ours(table: Table) -> Table:
    """The keys of the step that it uses, less those that its own keys leave no place for."""
    if table["use"] not in our_steps():
        hint = nearest(table["use"], our_steps()) or "; nudgelab lesson FILE.toml writes their names"
        raise UserError(f"none of our steps is called {quoted(table['use'])}{hint}")
    ours = our_steps()[table["use"]].get("options", [])
    is_moved = [option in ours and ours.index(option) != place for place, option in enumerate(table.get("options", []))]
    if any(is_moved) and "answer" not in table:
        raise UserError(
            "its options are in another order than ours, and the right one is found by its place; put them back"
        )
    dropped = set()
    if table.get("question") == "":
        dropped |= {"options", "answer", "edges", "within"}
    if "answer" in table and table["answer"].lower() in ("", *LETTERS):
        dropped |= {"edges", "within"}
    if "within" in table:
        dropped |= {"options", "edges"}
    if "options" in table:
        dropped.add("within")
    return {key: value for key, value in our_steps()[table["use"]].items() if key not in dropped} | table


def _placeholders(*texts: str) -> list[str]:
    return [name for text in texts for _, name in PLACEHOLDER.findall(text) if name]


def _step(own: Table, read_show: ReadShow, is_ours: bool) -> Step:
    _check_types(own)
    table = _over_ours(own) if "use" in own else own
    origin = own.get("use", own.get("name", "") if is_ours else "")
    options = [str(option).strip() for option in table.get("options", [])]
    story, question, why = (
        _MARKDOWN.render(table.get(key, "").strip()).strip() for key in ("story", "question", "why")
    )
    our_story = our_steps()[origin].get("story", "") if origin else ""
    return Step(
        name=table.get("name", "").strip(),
        title=table.get("title", "").strip(),
        show=read_show(table["show"]) if table.get("show") else {},
        story=story,
        question=question,
        options=tuple(map(_MARKDOWN.renderInline, options)),
        why=why,
        answer=table.get("answer", "").strip().strip("{}").lower(),
        edges=tuple(table.get("edges", ())),
        within=table.get("within"),
        check=format(zlib.crc32(json.dumps(options).encode()), "08x")[:6],
        origin=origin,
        our_picture="" if "use" in own and "show" in own else origin,
        spoilers=frozenset(_placeholders(our_story)).difference(SETTING_PHRASES),
    )


def _check_figure(name: str, values: Values, where: str, others: Collection[str] = ()) -> None:
    if name in others or name in sources_at(values):
        return
    if name in sources_at(values | _EVERY_FIGURE):
        raise UserError(f"{where} needs rounds, own, question or episode in the step's show; see nudgelab report")
    hint = nearest(name, [*others, *sources_at(values | _EVERY_FIGURE)]) or "; nudgelab report lists them"
    raise UserError(f"{where} is not the name of a figure{hint}")


def _check_shape(step: Step) -> None:
    """That its keys make one of the kinds of step."""
    count, is_letter = len(step.options), len(step.answer) == 1
    if not (step.title or step.story or step.question or step.show or count):
        raise UserError("it is empty; give it a title, a story, a question or a show")
    if not step.question and (count or step.answer):
        raise UserError("it has options or an answer, but no question")
    if step.question and not step.name:
        raise UserError(
            'a step with a question needs a name, such as name = "my-step", which its answers are kept under'
        )
    if len(step.name) > _LONGEST_NAME or not step.name.isprintable():
        raise UserError(f"its name must be one line of at most {_LONGEST_NAME} characters")
    if count == 1 or count > len(LETTERS):
        raise UserError(f"it has {count} option{'s' if count > 1 else ''}, and a question takes 2 to {len(LETTERS)}")
    if is_letter and step.answer not in LETTERS[:count]:
        raise UserError(f"its answer is {quoted(step.answer)}, but it has {count or 'no'} options")
    if (step.edges or step.within) and (is_letter or not step.answer):
        raise UserError('edges and within go with an answer that names a figure, such as answer = "slope_state"')
    if step.within and (count or step.edges):
        raise UserError("within asks for a number, so leave out the options and edges, or leave out within")


def _check_answer(step: Step, values: Values) -> None:
    count, answer = len(step.options), f"the answer {quoted(step.answer)}"
    if step.answer in ("", *LETTERS) or (step.answer == BEST_STRATEGY and count == len(AUTOMATIC)):
        return
    if step.answer in (option.lower() for option in step.options):
        raise UserError(f'{answer} is an option\'s words; give its letter, such as "a" for the first')
    _check_figure(step.answer, values, answer)
    if not count and step.within is None:
        raise UserError("a number needs within, which says how close is right, such as within = 0.05")
    if count and len(step.edges) != count - 1:
        raise UserError(f"{count} options need {count - 1} edges between them, and it has {len(step.edges)}")
    if any(low >= high for low, high in pairwise(step.edges)):
        raise UserError("its edges must rise from first to last, as its options do")
    if is_percent(step.answer) and step.edges and max(step.edges) < 1:
        raise UserError(f"{answer} is shown in percent, so give its edges in percent too, such as 50 for a half")
    if not values["noise"] and figure(step.answer, values) is None:
        raise UserError(f"{answer} has no value with noise=0; give the step's show some noise")


def _check(step: Step) -> None:
    _check_shape(step)
    values = settings_at(step, {})
    if step.origin and not step.our_picture and not values["noise"]:
        raise UserError("our steps need some noise, so their show cannot have noise=0")
    if PLACEHOLDER.search(step.title):
        raise UserError("a title cannot hold a figure, since every title is in view from the start")
    texts = step.story, step.question, step.why, *step.options
    for spaced in _SPACED_NAME.findall(" ".join(texts)):
        if (name := re.sub(r"[\s-]+", "_", spaced.strip())) in sources_at(values):
            raise UserError(f"{{{spaced}}} is not the name of a figure; did you mean {{{name}}}?")
    for name in _placeholders(*texts):
        _check_figure(name, values, f"{{{name[:60]}}}", PHRASES)
    _check_answer(step, values)


def _advice(line: str, cause: str) -> str:
    if line.startswith("```"):
        return "delete that line, which only framed an example"
    if "\N{NO-BREAK SPACE}" in line.partition('"')[0]:
        return "type its spaces again, since one is a no-break space"
    if cause.startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate")):
        return "each step begins with [[step]], and has each key once"
    if cause.startswith("Expected newline") and line.count("=") > 1 and '"?' not in line:
        return "give each key a line of its own"
    if line.lstrip().startswith(("within", "edges")):
        return "write numbers as in within = 0.1 or edges = [-0.5, 1], with a point, a plain hyphen and no unit"
    if "\\" in line or cause.startswith("Unescaped"):
        return "write a backslash twice"
    return 'text goes in straight quotation marks, as in title = "Week 7", or in three of them if it has several lines'


def _parsed(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        lines = text.split("\n")
        number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
        line = lines[number - 1].strip()
        raise UserError(f"line {number}: cannot read ‹{printable(line[:80])}›; {_advice(line, cause)}") from None
    except (RecursionError, ValueError):
        raise UserError("at the top: it nests too deeply, or holds an enormous number") from None


def _tables(document: Table) -> list[Table]:
    version, tables = document.get("format_version", FORMAT_VERSION), document.get("step", [])
    if _is_number(version) and version > FORMAT_VERSION:
        raise UserError(f"format_version is {version}, and this nudgelab reads {FORMAT_VERSION}; update nudgelab")
    if version != FORMAT_VERSION or isinstance(version, bool):
        raise UserError(f"format_version must be {FORMAT_VERSION}, with no quotation marks")
    for key in document.keys() - {"format_version", "title", "step"}:
        hint = "; put [[step]] above it" if key in _KEYS else nearest(key, ("format_version", "title", "step"))
        raise UserError(f"a lesson has no key {quoted(key)}{hint}")
    if not isinstance(document.get("title", ""), str):
        raise UserError("title must be text in quotation marks")
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise UserError("it has no steps; begin each with [[step]], in two pairs of brackets")
    if len(tables) > MOST_STEPS:
        raise UserError(f"it has {len(tables):,} steps, and the limit is {MOST_STEPS}; split it")
    return tables


def read_lesson(text: str, read_show: ReadShow, name: str = "") -> Lesson:
    """With a `name` it is a built-in one, which the tests have checked. A fault begins with its place."""
    document = _parsed(text)
    try:
        tables = _tables(document)
    except UserError as error:
        raise UserError(f"at the top: {error}") from None
    steps: list[Step] = []
    for number, table in enumerate(tables, 1):
        try:
            step = _step(table, read_show, is_ours=bool(name))
            if not name:
                _check(step)
            if step.name and step.name in (names := [each.name for each in steps]):
                raise UserError(f"step {names.index(step.name) + 1} has that name too; give this one a name of its own")
        except UserError as error:
            called = table.get("name", table.get("use", table.get("title")))
            raise UserError(
                f"step {number}{f' ({quoted(called)})' if isinstance(called, str) else ''}: {error}"
            ) from None
        steps.append(step)
    return Lesson(name, document.get("title", ""), tuple(steps), hashlib.sha256(text.encode()).hexdigest()[:12])
