"""The formula that a stored proof refutes. Frozen: a puzzle must give these clauses for ever.

A refutation means NO as long as every solution satisfies every clause, which is all that a
reader has to confirm. A better encoding belongs in `models`, or in a new version beside this one.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import cast

from tempter.audit import TooLarge
from tempter.audit.reasons import colour, colour_quotas, placements, placements_over, rings
from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet

Clause = Sequence[int]
Clauses = Iterator[Clause]
Windows = dict[Cell, range]
"""The cells that a path might visit, each with the steps at which it might."""

MAX_AREA = 256 * 256
MAX_TILE_CELLS = 4_000_000
"""Over all placements, since each is kept as the name of its variable."""


class Variables(dict[Hashable, int]):
    """Numbers each fact, from 1, when it is first mentioned."""

    count = 0

    def __missing__(self, fact: Hashable) -> int:
        self[fact] = self.fresh()
        return self[fact]

    def fresh(self) -> int:
        """A new variable that stands for no fact."""
        self.count += 1
        return self.count


def encode(puzzle: AnyPuzzle, variables: Variables) -> Clauses:
    """Yield the clauses one at a time, so that the caller can stop before they fill its memory."""
    if puzzle.area > MAX_AREA:
        raise TooLarge(f"a proof is for at most {MAX_AREA:,} cells, not {puzzle.area:,}")
    if isinstance(puzzle, Maze):
        return maze_clauses(puzzle, variables)
    return board_clauses(cast(Board, puzzle), variables)


def board_clauses(board: Board, laid: Variables) -> Clauses:
    """Yield that one tile lies on each cell, or with gaps at most one. `laid` has the tiles."""
    if board.area * sum(map(len, board.tiles.shapes)) > MAX_TILE_CELLS:
        raise TooLarge("the tiles are too many or too large for a proof on this board")
    for cell in board.cells():
        tiles = [laid[tile] for tile in placements_over(board, cell)]
        yield from at_most(1, tiles, laid) if board.tiles.gaps else _exactly_one(tiles, laid)
    yield from copy_clauses(board, laid)


def copy_clauses(board: Board, laid: Variables) -> Clauses:
    """Yield that no piece is laid more often than it has copies, nor less if all are used."""
    area, use_all = board.area, board.tiles.use_all
    for piece in board.tiles.pieces:
        if piece.copies is not None and (use_all or piece.copies * piece.size < area):
            alone = Board(board.rows, TileSet(piece.shapes))
            tiles = [laid[tile] for tile in placements(alone)]
            yield from at_most(piece.copies, tiles, laid)
            yield from _at_least(piece.copies if use_all else 0, tiles, laid)


def maze_clauses(maze: Maze, variables: Variables) -> Clauses:
    """Yield the rules of a path, on `variables[cell, step]` (there then) and `variables[cell]`."""
    if maze.steps >= maze.area:
        yield []
        return
    windows = _windows(maze)

    def positions(cells: Iterable[Cell], step: int) -> list[int]:
        return [variables[cell, step] for cell in cells if step in windows.get(cell, ())]

    yield positions([maze.start], 0)
    yield positions([maze.door], maze.steps)
    for step in range(maze.steps + 1):
        yield from _exactly_one(positions(windows, step), variables)
    for cell, steps in windows.items():
        visits = [variables[cell, step] for step in steps]
        yield from _exactly_one([-variables[cell], *visits], variables)
        for step in steps:
            for adjacent in (s for s in (step - 1, step + 1) if 0 <= s <= maze.steps):
                yield [-variables[cell, step], *positions(sorted(maze.neighbours(cell)), adjacent)]
    # The rest follows from the above, but a solver would need very long proofs to see it.
    yield from _pass_through_inner_cells(maze, windows, variables)
    yield from _count_colours(maze, windows, variables)


def _windows(maze: Maze) -> Windows:
    """Return the steps at which the distances and the colours let a path be at each cell."""
    from_start, to_door = _distances(maze, maze.start), _distances(maze, maze.door)
    cells = sorted(from_start.keys() & to_door.keys())
    windows = {cell: range(from_start[cell], maze.steps - to_door[cell] + 1, 2) for cell in cells}
    return {cell: steps for cell, steps in windows.items() if steps}


def _distances(maze: Maze, source: Cell) -> dict[Cell, int]:
    return {cell: n for n, ring in enumerate(rings(source, maze.is_open)) for cell in ring}


def _pass_through_inner_cells(maze: Maze, windows: Windows, visited: Variables) -> Clauses:
    """Yield that a visited cell has two visited neighbours: leave out any, and one remains."""
    for cell in sorted(windows.keys() - {maze.start, maze.door}):
        neighbours = [visited[near] for near in sorted(maze.neighbours(cell)) if near in windows]
        for left_out in neighbours:
            yield [-visited[cell], *(near for near in neighbours if near != left_out)]


def _count_colours(maze: Maze, windows: Windows, visited: Variables) -> Clauses:
    for shade, quota in sorted(colour_quotas(maze).items()):
        cells = [visited[cell] for cell in windows if colour(cell) == shade]
        yield from at_most(quota, cells, visited)
        yield from at_most(len(cells) - quota, [-cell for cell in cells], visited)


def _exactly_one(literals: Clause, variables: Variables) -> Clauses:
    yield literals
    yield from at_most(1, literals, variables)


def at_most(bound: int, literals: Clause, variables: Variables) -> Clauses:
    """Yield a sequential counter: `after[n]` says that more than n literals so far are true."""
    if bound < 0:
        yield []
        return
    before: list[int] = []
    for literal in literals:
        after = [variables.fresh() for _ in range(min(len(before) + 1, bound))]
        yield from ([-old, new] for old, new in zip(before, after, strict=False))
        # A true literal adds one. Past the bound the slice is empty, which forbids it.
        yield [-literal, *after[:1]]
        yield from ([-literal, -old, *after[n : n + 1]] for n, old in enumerate(before, 1))
        before = after


def _at_least(bound: int, literals: Clause, variables: Variables) -> Clauses:
    """Yield the converse counter: `after[n]` can hold only if more than n so far are true."""
    before: list[int] = []
    for literal in literals:
        after = [variables.fresh() for _ in range(min(len(before) + 1, bound))]
        for n, new in enumerate(after):
            yield [-new, *before[n : n + 1], literal]
            if n:
                yield [-new, *before[n : n + 1], before[n - 1]]
        before = after
    if bound:
        yield before[bound - 1 :]
