"""A maze model's facts, read as positions or as moves."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product, starmap
from numbers import Integral
from typing import NamedTuple

from tempter.checking.assignments import Translation, Translator, decoded
from tempter.checking.problems.layouts import distance
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.facts import At, Move
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze, Path

_SPELLINGS = ("rct", "trc", "rcRC", "nt", "tn", "nN")
"""What the numbers in a fact may be: a row and a column or a cell's number, and then the step
or, in capitals, the cell that is moved to."""

Piece = At | Move


@dataclass(frozen=True)
class _Spelling:
    """One guess at what the numbers in a model's facts are."""

    letters: str
    cells: Sequence[Cell]
    """The cells in the order of their numbers."""

    def piece(self, numbers: Sequence[int]) -> Piece:
        """What these numbers stand for. A cell whose number is out of range is off the grid."""
        named = dict(zip(self.letters, numbers, strict=True))

        def cell(row: str, col: str, number: str) -> Cell:
            if number not in named:
                return named[row], named[col]
            return self.cells[named[number]] if 0 <= named[number] < len(self.cells) else (-1, -1)

        return At(cell(*"rcn"), named["t"]) if "t" in named else Move(cell(*"rcn"), cell(*"RCN"))

    def numbers(self, piece: Piece) -> Iterator[int]:
        """The numbers that would stand for this piece."""
        first, second = piece
        named = dict(zip("rcn", (*first, self.cells.index(first)), strict=True))
        if isinstance(second, int):
            named["t"] = second
        else:
            named |= zip("RCN", (*second, self.cells.index(second)), strict=True)
        return (named[letter] for letter in self.letters)


class _Reading(NamedTuple):
    """A model's facts as pieces. They need no `spelling` if they are pieces already."""

    pieces: dict[Hashable, Piece]
    spelling: _Spelling | None = None

    def facts_for(self, path: Path) -> list[Hashable]:
        """The path as facts. One that the model lacks is made up after the pattern of the rest."""
        own = {piece: fact for fact, piece in self.pieces.items()}

        def made_up(piece: Piece) -> Hashable:
            pattern = next(iter(self.pieces))
            return _renumbered(pattern, self.spelling.numbers(piece)) if self.spelling else piece

        return [own[each] if each in own else made_up(each) for each in _pieces(path, own)]


class MazeTranslator(Translator[Maze, Path]):
    """Each method is described in `Translator`."""

    def translate(self, puzzle: Maze, solution: Path, model: AnyEncoding) -> Translation | None:
        for reading in _readings(puzzle, model.meanings):
            guess = Translation.of(reading.pieces, set(_pieces(solution, reading.pieces.values())))
            is_plain_gap = guess.missing and not reading.spelling
            if is_plain_gap or decoded(puzzle, reading.facts_for(solution), model) == (*solution,):
                return guess
        return None

    def draw(self, puzzle: Maze, facts: Facts, model: AnyEncoding) -> Picture | None:
        """The facts may show more than the decoder does, such as a loop, but must not belie it."""
        path = decoded(puzzle, facts, model)
        for pieces, spelling in _readings(puzzle, model.meanings):
            true = [pieces[fact] for fact in facts if fact in pieces]
            walked = _pieces(path or (puzzle.start,), pieces.values())
            if true and (not spelling or set(walked).issubset(true)):
                return _drawn(puzzle, true)
        return self.draw_solution(puzzle, path) if path else None

    def draw_solution(self, puzzle: Maze, solution: Path) -> Picture:
        return _drawn(puzzle, (At(cell, t) for t, cell in enumerate(solution)))


def _drawn(maze: Maze, pieces: Iterable[Piece]) -> Picture:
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


def _readings(maze: Maze, facts: Collection[Hashable]) -> Iterator[_Reading]:
    """The facts under each spelling that makes sense of them, and gives no two one meaning."""
    ours: dict[Hashable, Piece] = {fact: fact for fact in facts if isinstance(fact, At | Move)}
    if len({type(fact) for fact in ours}) == 1:
        yield _Reading(ours)
    numbers = {fact: _numbers(fact) for fact in facts}
    grid = tuple(product(range(maze.height), range(maze.width)))
    numberings = dict.fromkeys([grid, tuple(maze.cells())])  # Walls may have numbers, or not.
    for spelling in starmap(_Spelling, product(_SPELLINGS, numberings)):
        spelt = (fact for fact in facts if len(numbers[fact]) == len(spelling.letters))
        reading = {fact: spelling.piece(numbers[fact]) for fact in spelt}
        pieces = set(reading.values())
        if reading and len(pieces) == len(reading) and all(_fits(maze, p) for p in pieces):
            yield _Reading(reading, spelling)


def _numbers(fact: object) -> list[int]:
    """The whole numbers in a fact, however they are nested. An edge may be a set of two cells."""
    if isinstance(fact, tuple | frozenset):
        parts = fact if isinstance(fact, tuple) else sorted(fact, key=_numbers)
        return [number for part in parts for number in _numbers(part)]
    return [int(fact)] if isinstance(fact, Integral) else []


def _renumbered(fact: Hashable, numbers: Iterator[int]) -> Hashable:
    """A fact of the same form, with these numbers in place of its own."""
    if isinstance(fact, tuple | frozenset):
        parts = [_renumbered(part, numbers) for part in fact]
        # A named tuple's own constructor would want the parts one by one.
        return tuple.__new__(type(fact), parts) if isinstance(fact, tuple) else frozenset(parts)
    return next(numbers) if isinstance(fact, Integral) else fact


def _fits(maze: Maze, piece: Piece) -> bool:
    if isinstance(piece, Move):
        return distance(*piece) == 1 or piece == (maze.door, maze.start)  # It closes a circuit.
    row, col = piece.cell
    return 0 <= row < maze.height and 0 <= col < maze.width and piece.step <= maze.steps + 1


def _pieces(path: Path, known: Iterable[Piece]) -> list[Piece]:
    """The path as the sort of piece that a model has. With no move both ways, it has edges."""
    moves = {piece for piece in known if isinstance(piece, Move)}
    if not moves:
        return [At(cell, step) for step, cell in enumerate(path)]
    wanted = [Move(*step) for step in pairwise(path)]
    if any(move[::-1] in moves for move in moves):
        return [*wanted, *moves.intersection([Move(path[-1], path[0])])]
    return [Move(*move[::-1]) if move[::-1] in moves else move for move in wanted]
