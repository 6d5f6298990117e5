"""A drawing for each reason, and the words that say how to read it."""

from dataclasses import replace

from tempter.proofs.audit import reasons
from tempter.proofs.audit.geometry import colour, reachable, rings
from tempter.proofs.audit.reasons import MARK, AnyReason
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import FLOOR, AnyPuzzle, Cell
from tempter.puzzles.maze import START
from tempter.puzzles.picture import picture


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
        case reasons.TooFewCopies():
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
