"""A file in MiniZinc or ASP as a solver: what the model is given, and what it gives back.

A maze model gives the cell at each step. A board model labels the cells, and those with one label
are one tile. With `gaps`, a bare cell has the label 0 in MiniZinc, and no label in ASP.
"""

from abc import abstractmethod
from collections import UserDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from tempter.models.encoding import AnyEncoding, Encoding, Facts, variables_at_most
from tempter.models.facts import At, Place, path_from_positions, tiling_from_places
from tempter.puzzles.board import Board, Tile
from tempter.puzzles.errors import InvalidSolution, excerpt
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import laid_from
from tempter.solvers.bridges.source import ModelText, Syntax
from tempter.solvers.engines import Engine, Part
from tempter.solvers.model_solver import ModelSolver
from tempter.solvers.options import share_out

if TYPE_CHECKING:
    from clingo import Symbol

T = TypeVar("T")

_IDENTITY = "_joined(R,C,R2,C2) :- tile(R,C,L), tile(R2,C2,L). #project _joined/4."
ANSWER = "tempter_answer"


@dataclass(frozen=True)
class Instance:
    """A MiniZinc model with one case's data. A fact of a puzzle's solution means a `Condition`."""

    source: ModelText
    data: Mapping[str, Any]
    variables: Sequence[str]
    """The model's own that hold a solution. All others are helpers."""
    answer: str
    """Declarations of ours, by which MiniZinc prints a solution."""
    read: Callable[[Mapping[str, Any]], Facts]
    """The facts that what it printed stands for."""
    optimises: bool = False
    """Whether the model's objective counts. In a puzzle, any solution will do."""
    added: tuple[str, ...] = ()
    """Constraints of ours."""
    dropped: Set[Part] = frozenset()


class Condition(NamedTuple):
    """A fact, as a MiniZinc expression over ANSWER."""

    expression: str
    places: Set[int]
    """The entries that it describes. No two facts that describe one entry are both true."""


@dataclass(frozen=True)
class LogicProgram:
    """An answer set program with one puzzle's facts. A fact of a solution means some `Atoms`."""

    source: ModelText
    facts: str
    answer: str
    """The predicate, with three arguments, that holds a solution."""
    identity: str
    """Rules that end in a `#project` on whatever tells two solutions apart."""
    read: Callable[[list[Sequence["Symbol"]]], Facts]
    """The facts that the arguments of the answer's atoms stand for."""
    added: str = ""
    """Rules of ours."""
    dropped: Set[int] = frozenset()


class Atoms(NamedTuple):
    """A fact, as the body of a rule that tests for it, and as atoms that would make it true."""

    body: str
    choice: str


class LazyMeanings(UserDict[Hashable, T]):
    """Meanings that are made when first read. A plain solve needs none of a maze's millions."""

    def __init__(self, make: Callable[[], dict[Hashable, T]]) -> None:
        self._make = make

    @cached_property
    def data(self) -> dict[Hashable, T]:  # type: ignore[override]
        """The meanings, which `UserDict` reads."""
        return self._make()


def _as_numbers(terms: Sequence["Symbol"]) -> list[int]:
    """Return the arguments of an atom in a solution, which must be numbers."""
    try:
        return [term.number for term in terms]
    except RuntimeError:
        shown = excerpt(",".join(map(str, terms)))
        raise InvalidSolution(f"rows, columns and steps are numbers, but it has {shown}") from None


def maze_as_minizinc(source: ModelText, maze: Maze) -> Encoding[Instance]:
    """Encode a maze. A cell is `row * width + column`, and `path[step]` is a cell."""

    def number(cell: Cell) -> int:
        return cell[0] * maze.width + cell[1]

    def meaning(at: At) -> Condition:
        return Condition(f"{ANSWER}[{at.step + 1}] = {number(at.cell)}", {at.step + 1})

    def read(output: Mapping[str, Any]) -> Facts:
        return tuple(At(divmod(cell, maze.width), t) for t, cell in enumerate(output[ANSWER]))

    data = {
        "height": maze.height,
        "width": maze.width,
        "steps": maze.steps,
        "start": number(maze.start),
        "door": number(maze.door),
        "floor": set(map(number, maze.cells())),
    }
    meanings = LazyMeanings(lambda: {at: meaning(at) for at in _positions(maze)})
    answer = _declare_answer("path", maze.steps + 1, range(maze.steps + 1))
    return Encoding(Instance(source, data, ["path"], answer, read), meanings, path_from_positions)


def _declare_answer(name: str, length: int, places: Iterable[int]) -> str:
    """Write ANSWER as these entries, from 0, of an array that must have this length."""
    entries = f"array1d({name})"
    wrong_length = f'"{name} has \\(length({entries})) entries instead of {length}"'
    return (
        f"array[int] of var int: {ANSWER} :: add_to_output ="
        f"assert(length({entries}) = {length}, {wrong_length},"
        f"[{entries}[tempter_at + 1] | tempter_at in {list(places)}]);"
    )


def maze_as_asp(source: ModelText, maze: Maze) -> Encoding[LogicProgram]:
    """Encode a maze. `at(R,C,Step)` says where the walker stands."""

    def meaning(at: At) -> Atoms:
        atom = f"at({at.cell[0]},{at.cell[1]},{at.step})"
        return Atoms(atom, atom)

    def read(atoms: list[Sequence["Symbol"]]) -> Facts:
        return tuple(sorted(At((row, col), step) for row, col, step in map(_as_numbers, atoms)))

    floor = " ".join(f"open({row},{col})." for row, col in maze.cells())
    facts = f"{floor}\nstart{maze.start}. door{maze.door}. steps({maze.steps})."
    meanings = LazyMeanings(lambda: {at: meaning(at) for at in _positions(maze)})
    program = LogicProgram(source, facts, "at", "#project at/3.", read)
    return Encoding(program, meanings, path_from_positions)


def _positions(maze: Maze) -> Iterator[At]:
    return (At(cell, step) for step in range(maze.steps + 1) for cell in maze.cells())


def board_as_minizinc(source: ModelText, board: Board) -> Encoding[Instance]:
    """Encode a board. `tile[cell]` is a cell's label, and a hole's is not read."""
    shapes, cells = board.tiles.shapes, list(board.cells())
    pieces, limits = board.tiles.pieces, board.counted_copies()
    floor = [row * board.width + col for row, col in cells]
    place = {cell: index for index, cell in enumerate(cells, 1)}
    # A table's rows are of one length, so a smaller shape repeats its last square.
    widest = max(map(len, shapes))
    padded = [shape + shape[-1:] * (widest - len(shape)) for shape in shapes]
    data = {
        "height": board.height,
        "width": board.width,
        "floor": set(floor),
        "shapes": len(shapes),
        "size": [len(shape) for shape in shapes],
        "down": [[row for row, _ in shape] for shape in padded],
        "across": [[col for _, col in shape] for shape in padded],
        "pieces": len(pieces),
        "piece": _piece_numbers(board),
        "copies": [min(limits.get(piece, board.area), board.area + 1) for piece in pieces],
        "limited": {number for number, piece in enumerate(pieces, 1) if piece in limits},
        "use_all": board.tiles.use_all,
        "gaps": board.tiles.gaps,
    }

    def meaning(tile: Tile) -> Condition:
        own = {place[cell] for cell in tile}
        alike = f"{ANSWER}[tempter_cell] = {ANSWER}[{min(own)}]"
        only_those = f"({alike}) <-> (tempter_cell in {own})"
        is_laid = f" /\\ {ANSWER}[{min(own)}] != 0" if board.tiles.gaps else ""
        return Condition(f"(forall(tempter_cell in 1..{len(cells)})({only_those}){is_laid})", own)

    def read(output: Mapping[str, Any]) -> Facts:
        labelled = zip(cells, output[ANSWER], strict=True)
        return _tiles((cell, label) for cell, label in labelled if label or not board.tiles.gaps)

    meanings = LazyMeanings(lambda: {Place(tile): meaning(tile) for tile in _placements(board)})
    answer = _declare_answer("tile", board.height * board.width, floor)
    return Encoding(Instance(source, data, ["tile"], answer, read), meanings, tiling_from_places)


def board_as_asp(source: ModelText, board: Board) -> Encoding[LogicProgram]:
    """Encode a board. `tile(R,C,Label)` gives a cell its label, which may be any term."""
    tiles, limits = board.tiles, board.counted_copies()
    floor = " ".join(f"open({row},{col})." for row, col in board.cells())
    lines = ["#defined open/2. #defined copies/2. #defined use_all/0. #defined gaps/0.", floor]
    for number, shape, piece in zip(count(1), tiles.shapes, _piece_numbers(board)):
        squares = " ".join(f"shape({number},{row},{col})." for row, col in shape)
        lines.append(f"{squares} piece({number},{piece}).")
    for limited, copies in limits.items():  # A number of clingo's has 32 bits.
        lines.append(f"copies({tiles.pieces.index(limited) + 1},{min(copies, board.area + 1)}).")
    lines += ["use_all."] * tiles.use_all + ["gaps."] * tiles.gaps

    def meaning(tile: Tile) -> Atoms:
        first = f"{tile[0][0]},{tile[0][1]}"
        joined = [f"_joined({first},{row},{col})" for row, col in tile]
        body = ", ".join([*joined, f"{{ _joined({first},R,C) }} {len(tile)}"])
        return Atoms(body, "; ".join(f"tile({row},{col},_pinned({first}))" for row, col in tile))

    def read(atoms: list[Sequence["Symbol"]]) -> Facts:
        cells = (_as_numbers(atom[:2]) for atom in atoms)
        return _tiles(((r, c), atom[2]) for (r, c), atom in zip(cells, atoms, strict=True))

    meanings = LazyMeanings(lambda: {Place(tile): meaning(tile) for tile in _placements(board)})
    program = LogicProgram(source, "\n".join(lines), "tile", _IDENTITY, read)
    return Encoding(program, meanings, tiling_from_places)


def _piece_numbers(board: Board) -> list[int]:
    """Return, for each shape, which piece takes it, from 1."""
    pieces = enumerate(board.tiles.pieces, 1)
    number = {shape: index for index, piece in pieces for shape in piece.shapes}
    return [number[shape] for shape in board.tiles.shapes]


def _tiles(labelled: Iterable[tuple[Cell, Hashable]]) -> Facts:
    cells: dict[Hashable, list[Cell]] = defaultdict(list)
    for cell, label in labelled:
        cells[label].append(cell)
    return tuple(sorted(Place(tuple(sorted(tile))) for tile in cells.values()))


def _placements(board: Board) -> Iterator[Tile]:
    """Yield each tile that fits. A user's model must share no code with our own models."""
    laid = (laid_from(first, shape) for first in board.cells() for shape in board.tiles.shapes)
    return (tuple(tile) for tile in laid if all(map(board.is_open, tile)))


def _least_size(puzzle: AnyPuzzle) -> int:
    """Count the variables that any model needs: one for each cell, and for each step of a path."""
    return puzzle.area + (puzzle.steps if isinstance(puzzle, Maze) else 0)


_ENCODERS: dict[str, tuple[AnyPuzzle, dict[str, Callable[..., AnyEncoding]]]] = {
    Maze.kind: (Maze("SD", 1), {".mzn": maze_as_minizinc, ".lp": maze_as_asp}),
    Board.kind: (Board("X./.."), {".mzn": board_as_minizinc, ".lp": board_as_asp}),
}
"""For each puzzle, a case with which a model's text is checked, and its encoder by language."""


class TextEngine(Engine[T]):
    """An engine whose problem is a user's text and one puzzle's data."""

    syntax: ClassVar[Syntax]

    @abstractmethod
    def check(self, problem: T) -> None:
        """Raise InputError, with the system's own message, if no data could make the text run."""


class TextSolver(ModelSolver):
    """Solves with the model in a file. A fault in its text is reported at once, not per case."""

    def __init__(self, name: str, kind: str, bridge: str, file: str, settings: str) -> None:
        maker: type[TextEngine[object]] = resolve_name(f"{__package__}.{bridge}")
        engine = maker(**share_out(settings, [maker])[0])
        self.source = ModelText.read(file, engine.syntax)
        sample, encoders = _ENCODERS[kind]
        encoder = partial(encoders[engine.suffix], self.source)
        engine.check(encoder(sample).problem)
        super().__init__(name, variables_at_most(_least_size)(encoder), {}, engine)
        self.words = self.source.words

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        for rule in puzzle.rules:
            if rule not in self.words:
                return f"the model does not read `{rule}`, so it cannot {rule.task}"
        return super().declines(puzzle)
