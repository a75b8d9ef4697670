"""Packing frames, and that each frame fits the plots and markup that show it."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nudgelab.app.errors import UserError
from nudgelab.app.page.markup import markup_of
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import ALL_PLOTS, DERIVED, SPECS, parse
from nudgelab.app.render.assets import STATIC, bundle, script, styles
from nudgelab.app.render.frame import Conditional, Frame, PackedRows, Shared, pack
from nudgelab.app.render.scene import End, end_labels
from nudgelab.app.settings.text import as_text
from support.everything import BUSY
from support.frames import SERVED, unpack

OF_SCRIPTS = (
    "lost",
    "fetching",
    "of-the-tour",
    "worked",
    "recap",
    "first-or-recap",
    "reveals",
    "marked",
    "typed",
    "stale",
    "settled",
)
OF_SCRIPTS += ("revealed",)
MARKUP = str(markup_of(SERVED).root)


@pytest.mark.parametrize("count", [1, 2, 3, 31])
def test_rows_keep_their_decimals(count):
    rows = PackedRows(np.random.default_rng(0).normal(0, 3, (count, 40)), 6)
    block = unpack(pack({str(row): Frame(data={"row": rows[row]}) for row in range(count)}))
    np.testing.assert_allclose([frame["data"]["row"] for frame in block.values()], rows.rows, atol=5.1e-7, rtol=0)


def test_what_can_never_show_is_not_packed():
    secret = Shared("the secret")
    items = Conditional([{"text": "open"}, {"text": secret, "when": "wind answers"}])
    block = {
        "": Frame(data={"items": items}, when={"answers": Frame(data={"more": secret}), "!answers": Frame(flags=["x"])})
    }
    assert "the secret" in str(unpack(pack(block)))
    assert unpack(pack(block, {"answers"})) == {
        "": {"data": {"items": [{"text": "open"}]}, "when": {"!answers": {"flags": ["x"]}}}
    }


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.floats(-30, 30), min_size=1, max_size=5))
def test_end_labels_stay_inside_in_order_and_apart(heights):
    labels = end_labels([End(y, str(place), "text") for place, y in enumerate(heights)], 0, (-5, 5), share=0.1)
    places = np.array([label["y"] for label in labels])
    assert (np.abs(places) <= 4.501).all() and (np.diff(places) >= 0.998).all()
    assert [heights[int(label["text"])] for label in labels] == sorted(heights)


@cache
def all_frames(part):
    def within(frame):
        return [frame, *(each for more in frame.get("when", {}).values() for each in within(more))]

    return [each for frame in unpack(request_for(SERVED, part, BUSY).make()).values() for each in within(frame)]


def is_flag(term):
    name, equals, text = term.removeprefix("!").partition("=")
    if name + equals + text in (*DERIVED, *OF_SCRIPTS, *SPECS) or name == "response":
        return True
    if name.endswith(".length"):
        return SPECS.get(name.removesuffix(".length"), {}).get("kind") in ("names", "numbers") and text.isdecimal()
    try:
        return name in SPECS and as_text(parse(name, text)) == text
    except UserError:
        return False


def mistyped(conditions):
    return {term for condition in conditions for term in condition.split() if not is_flag(term)}


def test_no_condition_in_the_markup_has_a_mistyped_flag():
    conditions = re.findall(r'data-(?:when|disabled|pressed|current|needs)="([^"]*)"', MARKUP)
    assert len(conditions) > 100 and not mistyped([*conditions, *(each for some in DERIVED.values() for each in some)])
    assert mistyped(["!anwsers hide=nosie view=log noise=0.10"]) == {"!anwsers", "hide=nosie", "noise=0.10"}


def test_every_action_in_the_markup_exists():
    known = script("page/page.js")
    names = set(re.findall(r'data-(?:action|pick)="(\w+)"', MARKUP))
    assert {name for name in names if not re.search(rf"\.{name} =|^{name}[:(]", known, re.MULTILINE)} == set()


@pytest.mark.parametrize("part", SERVED.parts)
def test_every_piece_has_a_layer_a_colour_and_known_flags(part):
    tokens = (STATIC / "css/tokens.css").read_text()
    for frame in all_frames(part):
        assert not mistyped(frame.get("when", {}))
        for plot, scene in frame.get("plots", {}).items():
            assert f'data-plot="{plot}"' in MARKUP and scene["about"][0]["text"]
            assert set(scene["layers"]) <= set(ALL_PLOTS[plot].layers.split())
            pieces = [piece for layer in scene["layers"].values() for piece in layer]
            assert all(f"--{name}:" in tokens for piece in pieces for name in set(np.ravel(piece.get("colour", []))))
            assert not mistyped(each.get("when", "") for each in (*pieces, *scene["about"]))


@pytest.mark.parametrize(
    "source",
    [
        "const text = `one\n  two`;",
        "const text = `one\n// two\n`;",
        "const text = 'one\\\n  two';",
        'import { one as two } from "./other.js";',
        'import other from "./other.js";',
        'import { one } from "a-package";',
        'import { one } from "./main.js";',
        "export let one = 1;",
        "export default 1;",
        "const here = import.meta.url;",
        'const tag = "</script>";',
    ],
)
def test_a_script_that_joining_would_change_is_refused(tmp_path, source):
    (tmp_path / "other.js").write_text("export const one = 1;\n")
    (tmp_path / "main.js").write_text(f"{source}\n")
    with pytest.raises(ValueError, match=r"main\.js cannot be joined"):
        bundle(tmp_path / "main.js")


def test_the_generic_scripts_know_nothing_of_the_lesson():
    paths = [
        path for folder in ("state", "transport", "view", "page") for path in (STATIC / "js" / folder).glob("*.js")
    ]
    words = r"\b(scores?|replays?|rounds|episodes?|nudges?|noise|state\.choices)\b"
    assert len(paths) > 20 and [path.name for path in paths if re.search(words, path.read_text(encoding="utf-8"))] == []


def test_no_rule_with_has_applies_to_any_element_whatever():
    """One such rule has the browser restyle the whole page whenever an element is added anywhere in it."""
    assert not re.findall(r":has\([^{}]*\)\s+>?\s*(?:\*|:[\w-]+)\s*[{,]", styles())
