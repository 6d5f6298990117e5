"""Mazes to test with. Uniform ones are 89% trivially NO, so T is chosen from what is feasible."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from tempter.checking.problems.layouts import crops, distance, folded, random_shape
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import FLOOR, WALL, Cell, Rows, around, painted, symmetries
from tempter.puzzles.maze import DOOR, START, Maze, ends_swapped

Lengths = tuple[int, ...]
"""Every T that has a path, in rising order."""

JUDGE_SIDE = 6
JUDGE_STEPS = 49

_WALL_SHARES = (0.0, 0.05, 0.1, 0.1, 0.15, 0.2, 0.2, 0.3, 0.4)
_LARGEST_SIDE = 10
_MOST_CELLS_FOR_THE_ORACLE = 49


def is_quick(maze: Maze) -> bool:
    """Return whether the maze is small enough for the oracle to answer at once."""
    return len(maze.rows) * len(maze.rows[0]) <= _MOST_CELLS_FOR_THE_ORACLE


def feasible_lengths(mazes: Sequence[Maze]) -> list[Lengths]:
    """Return the lengths of each maze, whatever its own T, by the oracle."""
    from tempter.solvers.direct import batch  # Slow to load.

    return batch.feasible_lengths(mazes)


def balanced(rng: Random, max_side: int) -> Iterator[Maze]:
    """Yield an endless stream: about half YES, and mostly next to a T with the other answer."""
    while True:
        layouts = [random_layout(rng, *random_shape(rng, max_side)) for _ in range(8)]
        for maze, lengths in zip(layouts, feasible_lengths(layouts), strict=True):
            yes, no = telling_steps(maze, lengths, rng)
            yield Maze(maze.rows, rng.choice(yes if yes and rng.random() < 0.55 else no))


def check_side(side: int) -> None:
    """Raise InputError if mazes this large cannot be generated."""
    if side > _LARGEST_SIDE:
        raise InputError(
            f"generated mazes have sides of at most {_LARGEST_SIDE}, since T is chosen from "
            "all their feasible lengths: give larger ones in a file"
        )


def corner_to_corner(side: int, steps: int = 1) -> Maze:
    """Return an open square, with its ends in opposite corners."""
    return Maze(folded(START + FLOOR * (side * side - 2) + DOOR, side), steps)


def random_layout(rng: Random, height: int, width: int, walls: float | None = None) -> Maze:
    """Return a maze with this share of walls, or with a random share. Its T means nothing."""
    cells = height * width
    share = rng.choice(_WALL_SHARES) if walls is None else walls
    text = rng.choices(FLOOR + WALL, (1 - share, share), k=cells)
    corners = (0, width - 1, cells - width, cells - 1)
    start, door = rng.sample(corners if rng.random() < 0.15 else range(cells), 2)
    text[start], text[door] = START, DOOR
    return Maze(folded("".join(text), width), 1)


def gaps(lengths: Lengths) -> list[int]:
    """Return the lengths of the right parity, from the shortest to the longest, with no path."""
    return [t for t in range(lengths[0], lengths[-1], 2) if t not in lengths] if lengths else []


def most_steps(maze: Maze) -> int:
    """Return the largest T to ask: the judge's, or just past a path through every cell."""
    return max(JUDGE_STEPS, maze.height * maze.width + 2)


def telling_steps(maze: Maze, lengths: Lengths, rng: Random) -> tuple[list[int], list[int]]:
    """Return values of T with a path and without one, most of them next to the other kind."""
    most, direct = most_steps(maze), distance(maze.start, maze.door)
    if not lengths:
        return [], [direct, direct + 2 * rng.randint(1, 4)]
    shortest, longest, some = lengths[0], lengths[-1], rng.choice(lengths)
    yes = [shortest, longest, some, lengths[min(1, len(lengths) - 1)], rng.choice(lengths)]
    no = [longest + 2, shortest - 2, direct, some + rng.choice((-1, 1)), rng.randint(1, most)]
    no += [longest + 2, *gaps(lengths) * 3]
    return yes, [t for t in no if 1 <= t <= most and t not in lengths]


def _open_boards(side: int, rng: Random) -> list[Maze]:
    """Return corner-to-corner mazes for the shortest path, the longest, and two steps more."""
    longest = side * side - 2 + side % 2
    return [corner_to_corner(side, steps) for steps in (2 * side - 2, longest, longest + 2)]


def _tight_lengths(side: int, rng: Random) -> list[Maze]:
    found = islice(_with_paths(side, rng, 0.12), 3)
    return [Maze(maze.rows, ts[-1] + extra) for maze, ts in found for extra in (0, 2)]


def _gaps(side: int, rng: Random) -> list[Maze]:
    if side < 3:
        raise InputError("a gap in the lengths needs an enclosed wall, so a side of 3 or more")
    tried = islice(_with_paths(side, rng, 0.3), 2000)
    found = islice(((maze, gaps(ts)[-1], ts) for maze, ts in tried if gaps(ts)), 3)
    return [
        Maze(maze.rows, steps)
        for maze, gap, lengths in found
        for steps in (gap, next(t for t in lengths if t > gap))
    ]


def _with_paths(side: int, rng: Random, walls: float) -> Iterator[tuple[Maze, Lengths]]:
    check_side(side)
    while True:
        maze = random_layout(rng, side, side, walls)
        if lengths := feasible_lengths([maze])[0]:
            yield maze, lengths


FAMILIES = {"open": _open_boards, "tight": _tight_lengths, "gaps": _gaps}


def nearby(puzzle: Maze) -> Iterator[Maze]:
    """Yield similar mazes. A fault tends to sit at a boundary, so T follows the changed grid's."""
    for rows in _nearby_layouts(puzzle):
        maze = Maze(rows, puzzle.steps)
        steps = {puzzle.steps, puzzle.steps - 1, puzzle.steps - 2, puzzle.steps // 2}
        lengths = feasible_lengths([maze])[0] if is_quick(maze) else ()
        if lengths:
            ends = lengths[0], lengths[-1]
            steps.update(gaps(lengths), (end + shift for end in ends for shift in (-2, 0, 2)))
        yield from (Maze(rows, t) for t in steps if 1 <= t <= max(puzzle.steps, maze.area))
    yield from (Maze(puzzle.rows, t) for t in range(1, min(puzzle.steps, JUDGE_STEPS + 1)))


def _nearby_layouts(maze: Maze) -> Iterator[Rows]:
    for rows in crops(maze.rows, min_side=2):
        yield from _with_ends_restored(rows, maze)
    yield from islice(symmetries(maze.rows), 1, None)
    yield ends_swapped(maze.rows)
    for end, symbol in (maze.start, START), (maze.door, DOOR):
        for row, col in maze.neighbours(end):
            if maze.rows[row][col] == FLOOR:
                for left_behind in FLOOR, WALL:
                    yield painted(painted(maze.rows, [end], left_behind), [(row, col)], symbol)
    for cell in maze.find(WALL):
        yield painted(maze.rows, [cell], FLOOR)


def _with_ends_restored(rows: Rows, maze: Maze) -> Iterator[Rows]:
    """Yield the grid with each end that was cropped away on a cell near where it was."""
    text = "".join(rows)
    lost = [(s, cell) for s, cell in ((START, maze.start), (DOOR, maze.door)) if s not in text]
    if not lost:
        yield rows
        return
    symbol, (row, col) = lost[0]
    nearest: Cell = min(row, len(rows) - 1), min(col, len(rows[0]) - 1)
    for r, c in (nearest, *around(nearest)):
        if 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] in FLOOR + WALL:
            yield from _with_ends_restored(painted(rows, [(r, c)], symbol), maze)
