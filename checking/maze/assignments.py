"""A maze model's facts, read as positions or as moves."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import pairwise
from numbers import Integral

from tempter.checking.assignments import Translation, Translator, decoded
from tempter.checking.grids import distance
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.facts import At, Move
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze, Path
from tempter.puzzles.picture import Picture

_SPELLINGS = ("rct", "trc", "rcRC", "nt", "tn", "nN")
"""What the numbers in a fact may be: a row and a column or a cell's number, and then the step
or, in capitals, the cell that is moved to."""

Reading = dict[Hashable, At | Move]


class MazeTranslator(Translator[Maze, Path]):
    """Each method is described in `Translator`."""

    def translate(self, puzzle: Maze, solution: Path, model: AnyEncoding) -> Translation | None:
        incomplete = []
        for reading in _readings(puzzle, model.meanings):
            guess = Translation.of(reading, _pieces(solution, reading.values()))
            true = [fact for fact, holds in guess.pins.items() if holds]
            if guess.missing:
                incomplete.append(guess)
            elif decoded(puzzle, true, model) == tuple(solution):
                return guess
        return min(incomplete, key=lambda guess: len(guess.missing), default=None)

    def draw(self, puzzle: Maze, facts: Facts, model: AnyEncoding) -> Picture | None:
        reading = next(_readings(puzzle, model.meanings), {})
        true = [reading[fact] for fact in facts if fact in reading]
        return _drawn(puzzle, true) if true else None

    def draw_solution(self, puzzle: Maze, solution: Path) -> Picture:
        return _drawn(puzzle, (At(cell, t) for t, cell in enumerate(solution)))


def _drawn(maze: Maze, pieces: Iterable[At | Move]) -> Picture:
    """A cell shows every step at which it is visited, and neighbours in time are joined."""
    steps: dict[Cell, list[int]] = defaultdict(list)
    moves = []
    for piece in pieces:
        if isinstance(piece, At):
            steps[piece.cell].append(piece.step)
        else:
            moves.append(piece)
    for cell, times in steps.items():
        later = (near for near in maze.neighbours(cell) if near in steps)
        moves += (Move(cell, near) for near in later if any(t + 1 in steps[near] for t in times))
    labels = {cell: "o" for move in moves for cell in move}
    labels |= {cell: ",".join(map(str, sorted(times))) for cell, times in steps.items()}
    for end, step in (maze.start, 0), (maze.door, maze.steps):
        if labels.get(end) in ("o", str(step)):
            del labels[end]
    links = {(min(move), max(move)) for move in moves}
    return Picture(maze.rows, labels, dict.fromkeys([*labels, maze.start, maze.door], 0), links)


def _readings(maze: Maze, facts: Collection[Hashable]) -> Iterator[Reading]:
    """The facts under each spelling that makes sense of them, and gives no two one meaning."""
    ours: Reading = {fact: fact for fact in facts if isinstance(fact, At | Move)}
    if len({type(fact) for fact in ours}) == 1:
        yield ours
    numbers = {fact: _numbers(fact) for fact in facts}
    for spelling in _SPELLINGS:
        spelt = {fact: each for fact, each in numbers.items() if len(each) == len(spelling)}
        reading = {
            fact: _piece(maze, dict(zip(spelling, each, strict=True)))
            for fact, each in spelt.items()
        }
        pieces = set(reading.values())
        if reading and len(pieces) == len(reading) and all(_fits(maze, p) for p in pieces):
            yield reading


def _numbers(fact: object) -> list[int]:
    """The whole numbers in a fact, however they are nested. An edge may be a set of two cells."""
    if isinstance(fact, tuple | frozenset):
        parts = fact if isinstance(fact, tuple) else sorted(fact, key=_numbers)
        return [number for part in parts for number in _numbers(part)]
    return [int(fact)] if isinstance(fact, Integral) else []


def _piece(maze: Maze, named: dict[str, int]) -> At | Move:
    def cell(row: str, col: str, number: str) -> Cell:
        return divmod(named[number], maze.width) if number in named else (named[row], named[col])

    if "t" in named:
        return At(cell(*"rcn"), named["t"])
    return Move(cell(*"rcn"), cell(*"RCN"))


def _fits(maze: Maze, piece: At | Move) -> bool:
    if isinstance(piece, Move):
        return distance(*piece) == 1 or piece == (maze.door, maze.start)  # It closes a circuit.
    row, col = piece.cell
    return 0 <= row < maze.height and 0 <= col < maze.width and piece.step <= maze.steps + 1


def _pieces(path: Path, known: Iterable[At | Move]) -> set[Hashable]:
    """The path as the sort of piece that a model has. With no move both ways, it has edges."""
    moves = {piece for piece in known if isinstance(piece, Move)}
    if not moves:
        return {At(cell, step) for step, cell in enumerate(path)}
    wanted = [Move(*step) for step in pairwise(path)]
    if any(move[::-1] in moves for move in moves):
        return {*wanted, *moves.intersection([Move(path[-1], path[0])])}
    return {Move(*move[::-1]) if move[::-1] in moves else move for move in wanted}
