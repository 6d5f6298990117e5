"""A maze model's facts, read as positions or as moves."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product, starmap
from numbers import Integral
from typing import NamedTuple

from tempter.checking.pinning import Translation, try_decoding
from tempter.checking.problems.layouts import distance
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.facts import At, Move, path_from_moves, path_from_positions
from tempter.models.variables import freeze
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze, Path

_SCHEMES = ("rct", "trc", "rcRC", "nt", "tn", "nN")
"""What the numbers in a fact may be: a row and a column or a cell's number, and then the step
or, in capitals, the cell that is moved to."""

Part = At | Move


@dataclass(frozen=True)
class _Scheme:
    """One guess at what the numbers in a model's facts are."""

    letters: str
    cells: Sequence[Cell]
    """The cells in the order of their numbers."""

    def part(self, numbers: Sequence[int]) -> Part:
        """Return what these numbers stand for. A number out of range is a cell off the grid."""
        named = dict(zip(self.letters, numbers, strict=True))

        def cell(row: str, col: str, number: str) -> Cell:
            if number not in named:
                return named[row], named[col]
            return self.cells[named[number]] if 0 <= named[number] < len(self.cells) else (-1, -1)

        return At(cell(*"rcn"), named["t"]) if "t" in named else Move(cell(*"rcn"), cell(*"RCN"))

    def numbers(self, part: Part) -> Iterator[int]:
        """Yield the numbers that would stand for this part."""
        first, second = part
        named = dict(zip("rcn", (*first, self.cells.index(first)), strict=True))
        if isinstance(second, int):
            named["t"] = second
        else:
            named |= zip("RCN", (*second, self.cells.index(second)), strict=True)
        return (named[letter] for letter in self.letters)


class _Reading(NamedTuple):
    """A model's facts as parts. They need no `scheme` if they are parts already."""

    parts: dict[Hashable, Part]
    scheme: _Scheme | None = None

    def facts_for(self, path: Path) -> list[Hashable]:
        """Return the path as facts. One that the model lacks is made up like the rest."""
        own = {part: fact for fact, part in self.parts.items()}

        def made_up(part: Part) -> Hashable:
            pattern = next(iter(self.parts))
            return _renumbered(pattern, self.scheme.numbers(part)) if self.scheme else part

        back = Move(path[-1], path[0])
        closing = [own[back]] if back in own and distance(*back) > 1 else []
        return [own[each] if each in own else made_up(each) for each in _parts(path, own)] + closing


def translate(maze: Maze, path: Path, model: AnyEncoding) -> Translation | None:
    """Return the facts that a path makes true and false, in a reading that the decoder confirms."""
    for reading in _readings(maze, model.meanings):
        # The move from the door to the start is left free, since only a circuit makes it.
        parts = {k: v for k, v in reading.parts.items() if v != Move(path[-1], path[0])}
        parts = parts if _is_directed(reading.parts.values()) else reading.parts
        guess = Translation.of(parts, set(_parts(path, reading.parts.values())))
        with suppress(ValueError):  # A near miss may be on a cell that has no number.
            if (guess.missing and not reading.scheme) or freeze(
                try_decoding(maze, reading.facts_for(path), model)
            ) == freeze(path):
                return guess
            if not reading.scheme and model.decode in (path_from_moves, path_from_positions):
                return guess
    return None


def draw(maze: Maze, path: Path | None, facts: Facts, model: AnyEncoding | None) -> Picture | None:
    """Draw the facts. They may show more than the decoder does, such as a loop, but not less."""
    for parts, scheme in _readings(maze, model.meanings) if model else ():
        true = [parts[fact] for fact in facts if fact in parts]
        if true and (
            not scheme or set(_parts(path or (maze.start,), parts.values())).issubset(true)
        ):
            return _drawn(maze, true)
    return _drawn(maze, (At(cell, t) for t, cell in enumerate(path))) if path else None


def _drawn(maze: Maze, parts: Iterable[Part]) -> Picture:
    """Draw each cell with every step at which it is visited, and join neighbours in time."""
    steps: dict[Cell, list[int]] = defaultdict(list)
    moves = []
    for part in parts:
        if isinstance(part, At):
            steps[part.cell].append(part.step)
        else:
            moves.append(part)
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
    """Yield the facts under each scheme that fits them, and gives no two one meaning."""
    ours: dict[Hashable, Part] = {fact: fact for fact in facts if isinstance(fact, At | Move)}
    if len({type(fact) for fact in ours}) == 1:
        yield _Reading(ours)
    numbers = {fact: _numbers(fact) for fact in facts}
    grid = tuple(product(range(maze.height), range(maze.width)))
    numberings = dict.fromkeys([grid, tuple(maze.cells())])  # Walls may have numbers, or not.
    for scheme in starmap(_Scheme, product(_SCHEMES, numberings)):
        numbered = (fact for fact in facts if len(numbers[fact]) == len(scheme.letters))
        reading = {fact: scheme.part(numbers[fact]) for fact in numbered}
        parts = set(reading.values())
        if reading and len(parts) == len(reading) and all(_fits(maze, p) for p in parts):
            yield _Reading(reading, scheme)


def _numbers(fact: object) -> list[int]:
    """Return the whole numbers in a fact, however nested. An edge may be a set of two cells."""
    if isinstance(fact, tuple | frozenset):
        parts = fact if isinstance(fact, tuple) else sorted(fact, key=_numbers)
        return [number for part in parts for number in _numbers(part)]
    return [int(fact)] if isinstance(fact, Integral) else []


def _renumbered(fact: Hashable, numbers: Iterator[int]) -> Hashable:
    """Return a fact of the same form, with these numbers in place of its own."""
    if isinstance(fact, tuple | frozenset):
        parts = [_renumbered(part, numbers) for part in fact]
        # A named tuple's own constructor would want the parts one by one.
        return tuple.__new__(type(fact), parts) if isinstance(fact, tuple) else frozenset(parts)
    return next(numbers) if isinstance(fact, Integral) else fact


def _fits(maze: Maze, part: Part) -> bool:
    if isinstance(part, Move):
        return distance(*part) == 1 or part == (maze.door, maze.start)  # It closes a circuit.
    row, col = part.cell
    return 0 <= row < maze.height and 0 <= col < maze.width and part.step <= maze.steps + 1


def _parts(path: Path, known: Iterable[Part]) -> list[Part]:
    """Return the path as the sort of part that a model has: edges, if no move goes both ways."""
    moves = {part for part in known if isinstance(part, Move)}
    if not moves:
        return [At(cell, step) for step, cell in enumerate(path)]
    wanted = [Move(*step) for step in pairwise(path)]
    if _is_directed(moves):
        return list(wanted)
    return [Move(*move[::-1]) if move[::-1] in moves else move for move in wanted]


def _is_directed(parts: Iterable[Part]) -> bool:
    moves = {part for part in parts if isinstance(part, Move)}
    return any(move[::-1] in moves for move in moves)
