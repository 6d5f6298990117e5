"""Solvers that are declared to share no code really share none."""

import inspect

import grimp
import pytest

from tempter import Board, Maze
from tempter.checking.problems import problem_of
from tempter.checking.problems.maze import ORACLE_DEPENDENCIES
from tempter.solvers import registry
from tempter.solvers.dependencies import dependencies_of

ALGORITHMS = "tempter.solvers.direct.", "tempter.solvers.reference.", "tempter.models."
BUILDING_BLOCKS = "cnf", "cover", "encoding", "facts", "variables"


@pytest.fixture(scope="module")
def imported_dependencies():
    graph = grimp.build_graph("tempter", cache_dir=None)

    def dependencies(module):
        reached = {module, *graph.find_upstream_modules(module)}
        algorithms = [name for name in reached if name.startswith(ALGORITHMS)]
        unlisted = [name for name in algorithms if not dependencies_of(name)]
        assert [name for name in unlisted if not is_neutral(graph, name)] == []
        return frozenset().union(*map(dependencies_of, algorithms))

    return dependencies


def is_neutral(graph, module):
    return module.endswith(BUILDING_BLOCKS) or graph.find_children(module)


def test_the_declared_dependencies_are_those_of_the_imports(imported_dependencies):
    for entry in registry.ENTRIES:
        # What `mip` takes from the direct algorithms is verified or audited before it counts.
        if entry.name not in (registry.AUTO, "mip"):
            module = inspect.getmodule(entry.makers()[0]).__name__
            declared = registry.find(entry.kind, entry.name).dependencies
            assert declared == imported_dependencies(module), entry.name


def test_so_are_the_oracles(imported_dependencies):
    assert imported_dependencies("tempter.solvers.direct.batch") == ORACLE_DEPENDENCIES


@pytest.mark.parametrize(
    "puzzle",
    [
        Maze("S../.../..D", 5),
        Maze(["S.D" + "X" * 30, ".X." + "X" * 30, "..." + "X" * 30], 4),
        Board.rectangle(3, 3),
    ],
)
def test_a_second_opinion_shares_no_code_with_the_oracle(puzzle, monkeypatch):
    kind = problem_of(puzzle)
    first = kind.solved(puzzle).solver
    monkeypatch.setattr(type(kind), "references", [first, *kind.references])
    second = kind.second_opinion(puzzle)
    assert second.answer == "NO"
    assert second.solver != first
