"""Changes a long path in a few places: to lengthen it, to take in loops, or to shorten it.

A *window* is a patch of the floor. Outside it the path must keep to its old steps, which makes
those a few long corridors. So the network is narrow however open the maze is, and dynamic
programming finds the best of all the ways to redraw the path inside the window.
"""

from collections.abc import Iterable
from itertools import islice

from tempter.solvers.direct.decomposition import TooWide, decompose
from tempter.solvers.direct.merging import Aim, Merger
from tempter.solvers.direct.passages import Network, Passages
from tempter.solvers.direct.rewiring import Web
from tempter.solvers.interface import Deadline

_MOST_WORK = 5e5
"""About a fiftieth of a second."""
_CELLS_ROUND_A_LOOP = 60, 30
_CELLS_OF_A_LOOP = 16


def redrawn(
    passages: Passages,
    routes: list[list[int]],
    centre: Iterable[int],
    size: int,
    deadline: Deadline,
    goal: int | None = None,
) -> list[int]:
    """The longest path, or the nearest to `goal` steps, along the routes and through one window.

    The window is the `size` cells nearest to the centre. Raises TooWide if that is too many.
    """
    window = {cell for cell, _ in islice(passages.spreading(centre), size)}
    network = Network(passages, window, routes)
    order = decompose(network.exits.values(), deadline, _MOST_WORK)
    if order.work() > _MOST_WORK:
        raise TooWide
    merger = Merger(network, order, Aim.LONGEST if goal is None else Aim.EVERY_LENGTH, deadline)
    steps = min(merger.lengths(), key=lambda length: abs(length - (goal or 0)))
    return network.path(merger.corridors(steps))


def mended(passages: Passages, web: Web, deadline: Deadline) -> list[int]:
    """One path with as many as possible of the cells of a path and its loops."""
    web.splice_loops()
    path, loops = web.path(), web.loops()
    for loop in loops:
        for size in _CELLS_ROUND_A_LOOP:
            try:
                path = redrawn(passages, [path, loop], loop[:_CELLS_OF_A_LOOP], size, deadline)
            except TooWide:
                continue
            break
    return path


def shortened(passages: Passages, path: list[int], steps: int) -> list[int]:
    """Take the short cuts between cells that lie side by side, while `steps` or more are left."""
    step_at = {cell: step for step, cell in enumerate(path)}
    spare, step, kept = len(path) - 1 - steps, 0, []
    while step < len(path):
        kept.append(path[step])
        savings = (step_at.get(path[step] + side, 0) - step - 1 for side in passages.sides)
        saved = max((saving for saving in savings if 0 <= saving <= spare), default=0)
        step, spare = step + 1 + saved, spare - saved
    return kept
