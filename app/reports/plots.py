"""Plots of solvers' times."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from statistics import median
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from tempter.puzzles.errors import plain

Times = Mapping[str, Sequence[float | None]]
"""Each solver's seconds on each case, or None where it has no answer."""

_FASTEST = 1e-5
_MOST_PAIRS = 28
_PAIRS_IN_A_ROW = 3
# Names are text, never mathematics; the salt makes equal plots equal files.
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "tempter"}


class Plot(Figure):
    """A matplotlib figure that a notebook shows even if pyplot was never imported."""

    @rc_context(_STYLE)
    def as_svg(self) -> str:
        """Return the `<svg>` element, for a file or a page."""
        text = io.StringIO()
        undated = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        self.savefig(text, format="svg", metadata={**undated, "Title": "tempter"})
        return text.getvalue()[text.getvalue().index("<svg") :]

    def _repr_svg_(self) -> str:
        return self.as_svg()


@rc_context(_STYLE)
def cactus(times: Times) -> Plot:
    """Plot how many cases each solver solves within a given time."""
    figure = Plot((9, 4.5), layout="constrained")
    axes = figure.subplots()
    for index, seconds in enumerate(times.values()):
        solved = sorted(max(each, _FASTEST) for each in seconds if each is not None)
        axes.plot(range(1, len(solved) + 1), solved, **_line(index, len(solved)))
    return _finish(figure, axes, times, "cases solved", "seconds for the slowest of them")


@rc_context(_STYLE)
def scaling(times: Times, sides: Sequence[int], limit: float) -> Plot:
    """Plot each solver's median time on the cases of each size."""
    figure = Plot((9, 4.5), layout="constrained")
    axes = figure.subplots()
    for index, seconds in enumerate(times.values()):
        by_side = defaultdict(list)
        for side, each in sorted(zip(sides, _capped(seconds, limit), strict=True)):
            by_side[side].append(each)
        axes.plot(list(by_side), [median(each) for each in by_side.values()], **_line(index, 1))
    return _finish(figure, axes, times, "longer side", "median seconds; unsolved at the limit")


@rc_context(_STYLE)
def pairs(times: Times, is_yes: Sequence[bool], limit: float) -> Plot:
    """Plot each pair, case by case. Above the diagonal, the solver on the x axis won."""
    chosen = list(islice(combinations(times, 2), _MOST_PAIRS))
    across = min(len(chosen), _PAIRS_IN_A_ROW)
    down = -(-len(chosen) // across)
    figure = Plot((3.3 * across + 0.8, 3.2 * down), layout="constrained")
    seconds = {name: _capped(each, limit) for name, each in times.items()}
    span = min(map(min, seconds.values())) / 2, max(map(max, seconds.values())) * 2
    for position, (first, second) in enumerate(chosen, 1):
        axes = figure.add_subplot(down, across, position)
        for wanted, label, marker in (True, "YES", "o"), (False, "NO or unsolved", "x"):
            cases = [case for case, yes in enumerate(is_yes) if yes == wanted]
            x, y = ([seconds[name][case] for case in cases] for name in (first, second))
            axes.scatter(x, y, s=12, alpha=0.6, marker=marker, label=label)
        axes.plot(span, span, color="grey", linewidth=0.7)
        axes.set(xscale="log", yscale="log", xlim=span, ylim=span)
        axes.set(xlabel=_label(first), ylabel=_label(second))
        _plain_ticks(axes.xaxis, axes.yaxis)
    figure.axes[0].legend(fontsize="small")
    return figure


def _capped(seconds: Sequence[float | None], limit: float) -> list[float]:
    return [limit if each is None else max(each, _FASTEST) for each in seconds]


def _line(index: int, points: int) -> dict[str, Any]:
    marker = "osD^v<>P*X"[index % 10]
    style = {"linestyle": "-" if index < 10 else "--", "markevery": max(points // 12, 1)}
    return {"marker": marker, "markersize": 4, **style}


def _finish(figure: Plot, axes: Any, times: Times, x_label: str, y_label: str) -> Plot:
    axes.set(xlabel=x_label, ylabel=y_label, yscale="log")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _plain_ticks(axes.yaxis)
    axes.grid(alpha=0.3)
    figure.legend(axes.lines, list(map(_label, times)), loc="outside right upper", fontsize="small")
    return figure


def _plain_ticks(*each_axis: Any) -> None:
    for axis in each_axis:
        low, high = axis.get_view_interval()
        if high < 100 * low:  # Powers of ten alone might give one number, or none.
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")


def _label(name: str) -> str:
    return plain(name).replace(",", ",\n  ")
