"""Why the answer is NO, in a few sentences and a drawing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from tempter.audit import reasons
from tempter.audit.encoder import Variables, at_most, copy_clauses
from tempter.audit.reasons import MARK, AnyReason, colour, placements_over, reachable, rings
from tempter.puzzles.board import Board
from tempter.puzzles.drawing import Picture, as_html, as_text, drawable, picture
from tempter.puzzles.errors import excerpt
from tempter.puzzles.grid import FLOOR, AnyPuzzle, Cell
from tempter.puzzles.maze import START, Maze
from tempter.solvers import registry, run
from tempter.solvers.interface import AnyResult, Limits, Undecided
from tempter.solvers.run import SharedLimit

# Past these sizes a search would cost more time or memory than it is worth.
_MOST_CELLS_FOR_LENGTHS = 49
_MOST_CELLS_FOR_CORES = 128 * 128
_TIMEOUT_SECONDS = 10.0
"""For each part that an explanation can do without."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """What was found about a NO, and no more."""

    text: str
    picture: Picture | None = None
    confirmed: bool = False
    """Whether a checked reason, or a second search, bears the NO out."""
    refutation: AnyResult | None = None
    """A result with a verified solution, if the NO turned out to be wrong."""

    def followed_by(self, sentence: str) -> "Explanation":
        """The same, with one more thing said."""
        return replace(self, text=f"{self.text} {sentence}")

    def __repr__(self) -> str:
        return f"<Explanation {excerpt(self.text, 60)}>"

    def __str__(self) -> str:
        return f"{self.text}\n{as_text(self.picture)}" if self.picture else self.text

    def _repr_html_(self) -> str:
        return as_html(self.text, self.picture)


def explain(puzzle: AnyPuzzle, limits: Limits) -> Explanation:
    """Explain, as far as the limit allows, why a puzzle is believed to have no solution."""
    from tempter.proofs.finding import any_reason  # Loads OR-Tools.

    limit, told = SharedLimit(limits), Explanation("No simple reason was found.")
    try:
        if reason := limit.call(partial(any_reason, puzzle)):
            told = limit.call(partial(_describe, puzzle, reason))
    except Undecided as failure:
        return Explanation(f"The search for a reason was cut short: {failure}.")
    if isinstance(puzzle, Maze):
        told = _with_lengths(puzzle, told, limit)
    elif isinstance(puzzle, Board):
        told = _with_core(puzzle, told, limit)
    return told if told.confirmed else _refute(puzzle, limit) or told


def _describe(puzzle: AnyPuzzle, reason: AnyReason) -> Explanation:
    drawing, key = illustrate(puzzle, reason) if drawable(puzzle) else (None, "")
    return Explanation(f"{reason.check(puzzle)} {key}".rstrip(), drawing, confirmed=True)


def _refute(puzzle: AnyPuzzle, limit: SharedLimit) -> Explanation | None:
    """Look for a solution, since a verified one outweighs the NO."""
    with suppress(Undecided):
        auto = registry.find(puzzle.kind, registry.AUTO)
        result = limit.solve(partial(run.solve, auto, puzzle), _TIMEOUT_SECONDS)
        if result.solution is not None:
            text = f"The NO is wrong: {result.solver} found a solution, and it is verified."
            drawing = picture(puzzle, result.solution) if drawable(puzzle) else None
            return Explanation(text, drawing, refutation=result)
    return None


def _with_lengths(maze: Maze, told: Explanation, limit: SharedLimit) -> Explanation:
    """Add the values of T that do have a path, if the maze is small."""
    if maze.area > _MOST_CELLS_FOR_LENGTHS:
        return told

    from tempter.solvers.direct.batch import feasible_lengths

    try:
        [lengths] = limit.call(partial(feasible_lengths, [maze]), _TIMEOUT_SECONDS)
    except Undecided as failure:
        return told.followed_by(f"Other lengths were not tried to the end: {failure}.")
    if maze.steps in lengths:
        doubt = f"A second search finds a path for T = {maze.steps}, so the NO is in doubt."
        return told.followed_by(doubt)
    listed = ", ".join(map(str, lengths))
    found = f"Paths exist for T = {listed}." if lengths else "No T has a path."
    return replace(told.followed_by(found), confirmed=True)


def _with_core(board: Board, told: Explanation, limit: SharedLimit) -> Explanation:
    """Where no reason was found, add a few cells that cannot all be covered."""
    if told.confirmed or board.area > _MOST_CELLS_FOR_CORES or not drawable(board):
        return told
    try:
        cells = limit.call(partial(core, board), _TIMEOUT_SECONDS)
    except Undecided as failure:
        return told.followed_by(f"The search for cells at fault was cut short: {failure}.")
    if cells is None:
        return told.followed_by("A SAT solver finds a tiling, so the NO is in doubt.")
    try:
        cells = limit.call(partial(minimal_core, board, cells), _TIMEOUT_SECONDS)
        size = "though with any one left out the rest can"
    except Undecided:
        size = "though fewer may be at fault"
    if not cells:
        text = f"{told.text} A SAT solver finds no way to lay all the copies."
        return Explanation(text, picture(board), confirmed=True)
    finding = f"A SAT solver finds that the {len(cells)} cells in brackets cannot all be covered"
    drawing = picture(board, marked=cells)
    return Explanation(f"{told.text} {finding}, {size}.", drawing, confirmed=True)


def core(board: Board) -> list[Cell] | None:
    """Find cells that the tiles cannot cover, or None if there is a tiling.

    There are none to blame if the copies that must be laid do not fit at all.
    """
    return _Packing(board).conflict(() if board.tiles.gaps else board.cells())


def minimal_core(board: Board, cells: list[Cell]) -> list[Cell]:
    """A part of a core from which no cell can be left out."""
    packing, kept = _Packing(board), cells
    for cell in cells:
        if cell in kept:
            fewer = packing.conflict(other for other in kept if other != cell)
            kept = kept if fewer is None else fewer
    return kept


class _Packing:
    """Tiles keep to their copies and do not overlap. A cell is covered only on request."""

    def __init__(self, board: Board) -> None:
        from pysat.solvers import Solver

        self._solver = Solver(name="cadical195")
        self._variables = variables = Variables()
        for cell in board.cells():
            options = [variables[tile] for tile in placements_over(board, cell)]
            self._solver.add_clause([-variables[cell], *options])
            self._solver.append_formula(at_most(1, options, variables))
        self._solver.append_formula(copy_clauses(board, variables))

    def conflict(self, cells: Iterable[Cell]) -> list[Cell] | None:
        wanted = {self._variables[cell]: cell for cell in cells}
        if self._solver.solve(assumptions=list(wanted)) is not False:
            return None
        return sorted(wanted[variable] for variable in self._solver.get_core() or ())


def illustrate(puzzle: AnyPuzzle, reason: AnyReason) -> tuple[Picture, str]:
    """The drawing, and a sentence on how to read it if it needs one."""
    match reason:
        case reasons.CutOff():
            within_reach = reachable(next(puzzle.find(START)), puzzle.is_open)
            return picture(puzzle, marked=within_reach), "Brackets mark what can be reached."
        case reasons.TooFar():
            return _distances(puzzle), "The numbers are steps from the start."
        case reasons.WrongParity() | reasons.TooFewCells(()):
            return _chessboard(puzzle, set()), "Cells of the start's colour are drawn as o."
        case reasons.TooFewCells(aside):
            key = "Cells of the start's colour are drawn as o, and brackets mark those set aside."
            return _chessboard(puzzle, set(aside)), key
        case reasons.TooFewCopies() | reasons.TooManyCopies():
            return picture(puzzle), ""
        case reasons.Uncoverable(cell):
            return picture(puzzle, marked=[cell]), ""
        case reasons.IndivisibleArea(cell):
            part = set(reachable(cell, puzzle.is_open))
            return picture(puzzle, marked=part if len(part) < puzzle.area else ()), ""
        case reasons.Colouring():
            marked = list(filter(reason.marks, puzzle.cells()))
            return Picture(puzzle.rows, dict.fromkeys(marked, MARK), dict.fromkeys(marked, 0)), ""
        case reasons.Weighting():
            return _weights(puzzle, reason), "A dot weighs 0."
    raise TypeError(f"there is no drawing for {reason.kind}")


def _distances(maze: AnyPuzzle) -> Picture:
    floor, start = set(maze.find(FLOOR)), next(maze.find(START))
    steps = enumerate(rings(start, maze.is_open))
    return Picture(maze.rows, {cell: str(n) for n, ring in steps for cell in ring & floor})


def _chessboard(maze: AnyPuzzle, aside: set[Cell]) -> Picture:
    first = colour(next(maze.find(START)))
    labels = {cell: "o" for cell in maze.find(FLOOR) if colour(cell) == first}
    colours = {cell: colour(cell) for cell in maze.cells() if cell not in aside}
    return replace(picture(maze, marked=aside), labels=labels, colours=colours)


def _weights(board: AnyPuzzle, weighting: reasons.Weighting) -> Picture:
    weights = {cell: weight for cell in board.cells() if (weight := weighting.weight(cell))}
    labels = {cell: str(weight) for cell, weight in weights.items()}
    return Picture(board.rows, labels, {cell: int(weight < 0) for cell, weight in weights.items()})
