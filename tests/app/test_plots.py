import re

import pytest

from tempter.reports import plots

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("slowest", [0.0021, 0.007, 0.03, 0.9])
def test_a_time_axis_has_at_least_two_numbers_however_narrow(slowest):
    times = {"a": [0.002, slowest], "b": [slowest, 0.002]}
    figures = plots.cactus(times), plots.scaling(times, [4, 5], 1), plots.pairs(times, [1, 0], 1)
    for svg in map(plots.Plot.as_svg, figures):
        assert len(set(re.findall(r">(0\.\d+)</text>", svg))) >= 2
