import math

import numpy as np
import pytest
from nudgelab.sim import streams
from nudgelab.sim.streams import cosine_by_series
from pytest import approx

WORD, INCREMENT = 2**32, 0x6D2B79F5
STREAMS = [0, 1, 7, WORD - 1, WORD, WORD + 5, 1000003 * (7 + 100 * 999_999) + 699_999]


def mulberry32(stream, count):
    state, draws = stream % WORD or 1, []
    for _ in range(count):
        state = (state + INCREMENT) % WORD
        t = (state ^ state >> 15) * (state | 1) % WORD
        t ^= (t + (t ^ t >> 7) * (t | 61)) % WORD
        draws.append((t ^ t >> 14) / WORD)
    return draws


@pytest.mark.parametrize("stream", STREAMS)
def test_draws_match_the_scalar_generator(stream):
    draws = mulberry32(stream, 2000)
    pairs = zip(draws[::2], draws[1::2], strict=True)
    normals = [math.sqrt(-2 * math.log(first)) * math.cos(2 * math.pi * second) for first, second in pairs]
    assert streams.uniform(stream, np.arange(1, 2001)).tolist() == draws
    assert streams.index_below(37, stream, np.arange(1, 2001)).tolist() == [math.floor(37 * u) for u in draws]
    np.testing.assert_allclose(streams.normal(stream, np.arange(1, 2001, 2)), normals, rtol=0, atol=1e-14)


def test_streams_and_draws_broadcast_in_any_order():
    drawn = streams.uniform(np.array(STREAMS)[:, None], [9, 2, 5])
    assert drawn.tolist() == [[mulberry32(stream, 9)[draw - 1] for draw in (9, 2, 5)] for stream in STREAMS]


def test_a_zero_draw_gives_a_finite_normal():
    stream = WORD - INCREMENT
    first, second = mulberry32(stream, 2)
    assert first == 0
    assert streams.normal(stream, [1]) == approx([math.sqrt(2 * math.log(WORD)) * math.cos(2 * math.pi * second)])


def test_normals_hold_at_the_pole_of_the_tangent(monkeypatch):
    halves = np.array([0.5 - 1 / WORD, 0.5, 0.5 + 1 / WORD])
    monkeypatch.setattr(streams, "uniform", lambda stream, draw: halves)
    assert streams.normal(1, 1) == approx(-np.sqrt(-2 * np.log(halves)), abs=1e-14)


def test_the_series_is_the_cosine_to_rounding():
    turns = np.linspace(0, 1, 100_001)
    assert np.abs(cosine_by_series(turns) - np.cos(2 * np.pi * turns)).max() < 2e-15
