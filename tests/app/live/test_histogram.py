"""The class's numbers in bins."""

from collections import Counter
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from nudgelab.app.live.histogram import histogram

TYPED = st.one_of(st.integers(-300, 300).map(lambda n: n / 100), st.sampled_from([1e9, -1e99, 1e-30]))


@settings(derandomize=True, max_examples=150)
@given(st.lists(TYPED, min_size=1, max_size=30), st.none() | st.floats(-3, 3))
def test_each_number_is_in_its_bin_or_counted_as_off_the_scale(numbers, truth):
    chart = histogram([Counter(map(repr, numbers))], truth)
    assert sum(chart.counts[0]) + chart.beyond[0] == len(numbers) and len(chart.edges) <= 18
    assert truth is None or 0 < chart.truth < 1
    edges = [float(edge.replace("−", "-")) for edge in chart.edges]
    if max(map(abs, edges)) < 1e4:
        bins = pairwise(edges)
        assert chart.counts[0] == [sum(low <= round(n, 9) < high for n in numbers) for low, high in bins]


def test_one_joker_does_not_squeeze_the_rest():
    chart = histogram([Counter(["0,1", "0.5", "1.4", "1.5 m", "1000000"])], None)
    assert chart.beyond == [1] and max(chart.counts[0]) <= 2
