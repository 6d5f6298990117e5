"""Every solver by name. Nothing is imported until it is asked for."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import PurePath
from typing import TypeVar

from tempter.puzzles.errors import InputError, unknown_name, wrong_argument
from tempter.solvers.adapting import Maker, Theirs, adapted, is_usable, name_of
from tempter.solvers.base import Absent, AnySolver, BaseSolver, NotInstalled, noticing_absence
from tempter.solvers.bridges import BRIDGES, bridge_for
from tempter.solvers.dependencies import dependencies_of
from tempter.solvers.options import Option, options_of, share_out

T = TypeVar("T")

SolverLike = str | Theirs
"""A name as on the command line, a solver, or a function that returns an Encoding."""

AUTO = "auto"
COUNTER = "frontier"
_LISTERS = {"maze": "cpsat-circuit", "board": "dlx"}


@dataclass(frozen=True)
class Entry:
    """A class in `tempter.solvers`, or an encoder in `tempter.models` and the engine for it."""

    kind: str
    name: str
    summary: str
    target: str
    engine: str | None = None

    def makers(self) -> list[Maker]:
        """The class, or the encoder and the engine's class: whatever takes its options."""
        if self.engine is None:
            return [_load(f"tempter.solvers.{self.target}")]
        return [_load(f"tempter.models.{self.target}:encode"), _load(self.engine)]

    def make(self, spec: str) -> AnySolver:
        """The solver with the options in `spec`, which is its name: tables tell variants apart."""
        makers = self.makers()
        shares = share_out(split(spec)[1], makers)
        if self.engine is None:
            solver: AnySolver = makers[0](**shares[0])
            vars(solver)["name"] = spec  # Even if it is frozen.
            return solver

        from tempter.solvers.model_solver import ModelSolver

        encoder, engine = makers[0], makers[1](**shares[1])
        model = ModelSolver(spec, encoder, shares[0], engine)
        model.abilities |= engine.abilities
        model.dependencies = dependencies_of(encoder.__module__)
        return model


_CPSAT = "tempter.solvers.engines.cpsat:CpSat"
_SAT = "tempter.solvers.engines.sat:Sat"
_DLX = "tempter.solvers.engines.dlx:Dlx"

ENTRIES = (
    Entry("maze", AUTO, "Picks by size and shape; moves on if one stalls", "auto:AutoMaze"),
    Entry("maze", "backtrack", "The exercise's backtracking", "reference.backtracking:MazeBacktrack"),
    Entry("maze", "bitboard", "Search that prunes hard, on bits", "direct.bitboard:Bitboard"),
    Entry("maze", "frontier", "A sweep that also counts", "direct.frontier_maze:MazeFrontier"),
    Entry("maze", "stretch", "Lengthens a path; may give up", "direct.stretch:Stretch"),
    Entry("maze", "polish", "Redraws parts of a long path; may give up", "direct.polish:Polish"),
    Entry("maze", "separator", "Merges parts with few exits; may give up", "direct.separator:Separator"),
    Entry("maze", "cpsat", "A Boolean for each cell and step", "maze.time_indexed", _CPSAT),
    Entry("maze", "cpsat-integer", "An integer position for each step", "maze.integer", _CPSAT),
    Entry("maze", "cpsat-circuit", "A circuit that may skip cells", "maze.circuit", _CPSAT),
    Entry("maze", "cpsat-order", "Moves with Miller-Tucker-Zemlin ranks", "maze.order", _CPSAT),
    Entry("maze", "sat", "The time-indexed model as clauses", "maze.time_indexed_cnf", _SAT),
    Entry("maze", "sat-lazy", "Edges and degrees; loops are cut lazily", "maze.lazy_loops", _SAT),
    Entry("maze", "mip", "An integer programme; loops are cut lazily", "mip_maze:MazeMip"),
    Entry("board", AUTO, "Picks by size and shape; moves on if one stalls", "auto:AutoBoard"),
    Entry("board", "recursive", "The exercise's recursion", "reference.recursive:Recursive"),
    Entry("board", "backtrack", "Covers the first bare cell each way", "reference.backtracking:BoardBacktrack"),
    Entry("board", "frontier", "A sweep that also counts", "direct.frontier_board:BoardFrontier"),
    Entry("board", "blocks", "Tiles by blocks, or local search; may give up", "direct.blocks:Blocks"),
    Entry("board", "matching", "Dominoes, as a maximum flow", "direct.matching:Matching"),
    Entry("board", "cpsat", "Exact cover as exactly-one constraints", "board.cpsat", _CPSAT),
    Entry("board", "sat", "Exact cover as clauses", "board.cnf", _SAT),
    Entry("board", "dlx", "Exact cover by Algorithm X", "board.placements", _DLX),
)  # fmt: skip


def built_in(kind: str) -> dict[str, Entry]:
    """Our own solvers for this kind of puzzle, by name."""
    return {entry.name: entry for entry in ENTRIES if entry.kind == kind}


def names(kind: str) -> list[str]:
    """The built-in solvers, then those that other packages install."""
    from tempter.solvers import plugins

    return list(built_in(kind) | plugins.installed(kind))


def find(kind: str, given: SolverLike) -> AnySolver:
    """The solver for `name:option=value,...`, `file.py:name`, `file.mzn`, or a user's object."""
    given = str(given) if isinstance(given, PurePath) else given
    if not isinstance(given, str):
        if isinstance(given, BaseSolver) and type(given).__module__.startswith("tempter."):
            return given
        if not is_usable(given):
            raise wrong_argument("a solver", "a name, a function or a Solver", given)
        return adapted(name_of(given), given, {})
    name, settings = split(given)
    if name in built_in(kind):
        return _built_in_solver(kind, given)
    try:
        with noticing_absence():
            return _users_solver(kind, given, name, settings)
    except NotInstalled as absence:
        return Absent(given, absence)


def for_listing(kind: str, given: T) -> T | str:
    """Return the given solver, or in place of `auto` one that can list solutions."""
    return _LISTERS[kind] if given == AUTO else given


def for_counting(given: T) -> T | str:
    """Return the given solver, or in place of `auto` the one that counts best."""
    return COUNTER if given == AUTO else given


def options(kind: str, name: str) -> list[Option]:
    """What may follow this solver's name."""
    entry = built_in(kind).get(name)
    if bridge := bridge_for(name):
        with noticing_absence():
            return options_of(_load(f"tempter.solvers.bridges.{bridge}"))
    parts = entry.makers() if entry else [_plug_in(kind, name)]
    return [option for part in parts for option in options_of(part)]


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
    return built_in(kind)[split(spec)[0]].make(spec)


def _users_solver(kind: str, spec: str, name: str, settings: str) -> AnySolver:
    if (bridge := bridge_for(name)) and built_in(kind):
        from tempter.solvers.bridges.solver import TextSolver

        return TextSolver(spec, kind, bridge, name, settings)
    if bridge:
        if bridge != BRIDGES[".mzn"]:
            raise InputError(f"{name} is in ASP, which is taken only for the maze and the board")
        from tempter.solvers.bridges.minizinc_problem import MiniZincModel

        return MiniZincModel(spec, name, settings)
    theirs = _plug_in(kind, name)
    return adapted(spec, theirs, share_out(settings, [theirs])[0])


def _plug_in(kind: str, name: str) -> Theirs:
    from tempter.solvers import plugins

    if ".py:" in name:
        return plugins.from_file(*name.rsplit(":", 1))
    if name in plugins.installed(kind):
        return plugins.from_package(kind, name)
    if name.endswith(".py"):
        raise InputError(f"say which function or class in the file is meant, as in {name}:NAME")
    raise unknown_name(f"{kind} solver", name, names(kind))


def _load(target: str) -> Maker:
    module, _, attribute = target.partition(":")
    maker: Maker = vars(import_module(module))[attribute]
    return maker
