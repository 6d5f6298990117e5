"""Every solver by name. Nothing is imported until it is asked for."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar, cast

from tempter.puzzles.errors import unknown_name
from tempter.solvers.interface import AnySolver
from tempter.solvers.options import Option, options_of, share_out

AUTO = "auto"
_LISTERS = {"maze": "cpsat-circuit", "board": "dlx"}
COUNTER = "frontier"

Part = Callable[..., Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """A class in `tempter.solvers`, or an encoder in `tempter.models` and the engine for it."""

    kind: str
    name: str
    summary: str
    target: str
    engine: str | None = None

    def parts(self) -> list[Part]:
        if self.engine is None:
            return [_load(f"tempter.solvers.{self.target}")]
        return [_load(f"tempter.models.{self.target}:encode"), _load(self.engine)]


_CPSAT = "tempter.solvers.engines.cpsat:CpSat"
_SAT = "tempter.solvers.engines.sat:Sat"
_DLX = "tempter.solvers.engines.dlx:Dlx"

ENTRIES = (
    Entry("maze", AUTO, "Picks by size and shape; moves on if one stalls", "auto:AutoMaze"),
    Entry("maze", "backtrack", "The exercise's backtracking", "reference.maze:Backtrack"),
    Entry("maze", "bitboard", "Search that prunes hard, on bits", "direct.bitboard:Bitboard"),
    Entry("maze", "frontier", "A sweep that also counts", "direct.frontier_maze:MazeFrontier"),
    Entry("maze", "stretch", "Lengthens a path; may give up", "direct.stretch:Stretch"),
    Entry("maze", "cpsat", "A Boolean for each cell and step", "maze.time_indexed", _CPSAT),
    Entry("maze", "cpsat-integer", "An integer position for each step", "maze.integer", _CPSAT),
    Entry("maze", "cpsat-circuit", "A circuit that may skip cells", "maze.circuit", _CPSAT),
    Entry("maze", "cpsat-order", "Moves with Miller-Tucker-Zemlin ranks", "maze.order", _CPSAT),
    Entry("maze", "sat", "The time-indexed model as clauses", "maze.time_indexed_cnf", _SAT),
    Entry("maze", "sat-lazy", "Edges and degrees; loops are cut lazily", "maze.lazy_loops", _SAT),
    Entry("board", AUTO, "Picks by size and shape; moves on if one stalls", "auto:AutoBoard"),
    Entry("board", "recursive", "The exercise's recursion", "reference.recursive:Recursive"),
    Entry("board", "backtrack", "Covers the first bare cell each way", "reference.board:Backtrack"),
    Entry("board", "frontier", "A sweep that also counts", "direct.frontier_board:BoardFrontier"),
    Entry("board", "blocks", "Tiles small parts in turn; may give up", "direct.blocks:Blocks"),
    Entry("board", "cpsat", "Exact cover as exactly-one constraints", "board.cpsat", _CPSAT),
    Entry("board", "sat", "Exact cover as clauses", "board.cnf", _SAT),
    Entry("board", "dlx", "Exact cover by Algorithm X", "board.placements", _DLX),
)  # fmt: skip


def built_in(kind: str) -> dict[str, Entry]:
    return {entry.name: entry for entry in ENTRIES if entry.kind == kind}


def names(kind: str) -> list[str]:
    """The built-in solvers, then those that other packages install."""
    from tempter.solvers import plugins

    return list(built_in(kind) | plugins.installed(kind))


def find(kind: str, spec: str) -> AnySolver:
    """The solver for `name`, `name:option=value,...`, or `file.py:name` with the same options."""
    name, settings = split(spec)
    return _built_in_solver(kind, spec) if name in built_in(kind) else _make(kind, spec, settings)


def for_listing(kind: str, given: T) -> T | str:
    """`auto` cannot list solutions itself, so it stands for a solver that can."""
    return _LISTERS[kind] if given == AUTO else given


def for_counting(given: T) -> T | str:
    return COUNTER if given == AUTO else given


def options(kind: str, name: str) -> list[Option]:
    return [option for part in _parts(kind, name) for option in options_of(part)]


def split(spec: str) -> tuple[str, str]:
    """The name, and the settings after it."""
    file, suffix, rest = spec.partition(".py:")
    if suffix and "=" not in file.partition(":")[2]:
        name, _, settings = rest.partition(":")
        return file + suffix + name, settings
    name, _, settings = spec.partition(":")
    return name, settings


@cache
def _built_in_solver(kind: str, spec: str) -> AnySolver:
    return _make(kind, spec, split(spec)[1])


def _make(kind: str, spec: str, settings: str) -> AnySolver:
    parts = _parts(kind, split(spec)[0])
    return assemble(spec, parts, share_out(settings, parts))


def assemble(name: str, parts: list[Part], shares: list[dict[str, object]]) -> AnySolver:
    """A solver from a class or an instance, or from an encoder function and perhaps an engine."""
    first, *engine = parts
    if hasattr(first, "solve"):
        solver: Any = first(**shares[0]) if isinstance(first, type) else copy(first)
        if getattr(solver, "name", None) != name:
            object.__setattr__(solver, "name", name)  # Even if frozen: tables tell variants apart.
        return cast(AnySolver, solver)

    from tempter.solvers.model_solver import ModelSolver

    return ModelSolver(name, first, shares[0], engine[0](**shares[1]) if engine else None)


def _parts(kind: str, name: str) -> list[Part]:
    if entry := built_in(kind).get(name):
        return entry.parts()

    from tempter.solvers import plugins

    if ".py:" in name:
        return [plugins.from_file(*name.rsplit(":", 1))]
    if name in plugins.installed(kind):
        return [plugins.from_package(kind, name)]
    raise unknown_name(f"{kind} solver", name, names(kind))


def _load(target: str) -> Part:
    module, _, attribute = target.partition(":")
    part: Part = getattr(import_module(module), attribute)
    return part
