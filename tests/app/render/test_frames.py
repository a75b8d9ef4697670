"""Packing frames, and that each frame fits the figures and markup that show it."""

import base64
import json
import re
import zlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nudgelab.app.page.config import Edition
from nudgelab.app.figures import DESIGNS
from nudgelab.app.render.frame import Frame, Shared, Track, pack
from nudgelab.app.render.scene import End, end_labels
from nudgelab.app.views.tour.frames import STEPS
from nudgelab.app.settings.lesson import TOUR_STEPS
from nudgelab.app.render.templates import STATIC, script
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.settings.parameters import pick
from nudgelab.sim.arrays import no_progress

EDITION = Edition()
BUSY = DEFAULTS | {"rounds": 2, "own": [-3, 0, 1, 3, 2], "question": 2.0, "episode": 4, "step": 2, "case": 2}


def unwrap(value):
    return value.value if isinstance(value, Shared) else value


def test_a_packed_block_holds_shared_values_once_and_tracks_to_their_decimals():
    rows, shared = np.random.default_rng(0).normal(0, 30, (5, 40)), Shared(["once"])
    track = Track(rows, 6)
    packed = pack({str(row): Frame(data=[shared, track[row]]) for row in range(5)})
    text, _, planes = zlib.decompress(base64.b64decode(packed)).partition(b"\0")
    header, *frames, last = map(json.loads, text.split(b"\n"))
    assert header == {"frames": list("01234"), "tracks": [[5, 40, 6]]} and last == ["once"]
    assert frames[3]["data"] == [{"$shared": 0}, {"$track": 0, "row": 3}]
    folded = 256 ** np.arange(4) @ np.frombuffer(planes, np.uint8).reshape(4, -1).astype(np.int64)
    bends = np.where(folded % 2, -(folded + 1) // 2, folded // 2).reshape(5, 40)
    np.testing.assert_allclose(bends.cumsum(axis=0).cumsum(axis=0) / 1e6, rows, atol=5.1e-7)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.floats(-30, 30), min_size=1, max_size=5))
def test_end_labels_stay_inside_in_order_and_apart(heights):
    labels = end_labels([End(y, str(place), "text") for place, y in enumerate(heights)], 0, (-5, 5), share=0.1)
    places = np.array([label["y"] for label in labels])
    assert (np.abs(places) <= 4.501).all() and (np.diff(places) >= 0.998).all()
    assert [heights[int(label["text"])] for label in labels] == sorted(heights)


@pytest.mark.parametrize("values", [DEFAULTS | {"question": 0.0, "step": 1}, BUSY], ids=["calm", "busy"])
@pytest.mark.parametrize("name", EDITION.parts)
def test_every_piece_has_a_layer_and_a_colour(name, values):
    part, tokens = EDITION.parts[name], (STATIC / "css/tokens.css").read_text()
    block = part.make(pick(values, part.keys), no_progress)
    assert pack(block)
    for plot, scene in (item for frame in block.values() for item in frame.plots.items()):
        assert f'data-plot="{plot}"' in EDITION.markup and unwrap(scene)["about"]
        for layer, pieces in unwrap(scene)["layers"].items():
            assert layer in DESIGNS[plot].layers.split()
            inks = {ink for piece in unwrap(pieces) for ink in np.ravel(unwrap(piece.get("colour", [])))}
            assert all(f"--{ink}:" in tokens for ink in inks)


def test_the_tours_bound_is_its_length():
    assert len(STEPS) == TOUR_STEPS


@pytest.mark.parametrize("entry", ["page.js", "card.js"])
def test_joined_scripts_declare_each_name_once_and_can_sit_in_a_page(entry):
    names = Counter(re.findall(r"^(?:async )?(?:const|let|function|class) (\w+)", script(entry), re.MULTILINE))
    assert names and max(names.values()) == 1
    assert not re.search(r"^import |</script|<!--", script(entry), re.MULTILINE)
