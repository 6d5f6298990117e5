"""The public names, their signatures, and the members of the objects that users are handed."""

import inspect
from importlib import import_module
from inspect import Parameter

import pytest

import tempter
from tempter import models
from tests.release.released import recorded

NAMES = recorded("names")
POSITIONAL = "POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"
VARIADIC = "VAR_POSITIONAL", "VAR_KEYWORD"


class AlwaysNo:
    name = "always-no"
    polls_deadline = True

    def declines(self, maze):
        return None

    def solve(self, maze, limits):
        return tempter.Result.of(maze, None)


def maze():
    return tempter.Maze("S./.D", 2)


def report():
    return tempter.crosscheck([maze()], [AlwaysNo(), "backtrack"])


def invalid_solution():
    with pytest.raises(tempter.InvalidSolution) as caught:
        maze().verify([(0, 0), (1, 1)])
    return caught.value


SPECIMENS = {
    "Board": lambda: tempter.Board(".../..."),
    "Crosscheck": report,
    "a disagreement": lambda: report().disagreements[0],
    "InvalidSolution": invalid_solution,
    "Limits": tempter.Limits,
    "a clock": lambda: tempter.Limits().start(),
    "Maze": maze,
    "Result": lambda: tempter.Result.of(maze(), None),
    "Solver": lambda: tempter.Solver,
    "Status": lambda: tempter.Status,
    "TileSet": lambda: tempter.TileSet.drawn("##"),
    "Tiling": lambda: tempter.Tiling([[(0, 0), (0, 1)]]),
    "Undecided": lambda: tempter.Undecided("why"),
    "At": lambda: models.At((0, 0), 0),
    "Cnf": models.Cnf,
    "Encoding": lambda: models.Encoding(models.Cnf(), {}, models.path_from_moves),
    "ExactCover": lambda: models.ExactCover(["a"], [["a"]]),
    "Move": lambda: models.Move((0, 0), (0, 1)),
    "Place": lambda: models.Place(((0, 0), (0, 1))),
}


def parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name, "default": default(each)}
        for each in inspect.signature(function).parameters.values()
    ]


def default(parameter):
    """A plain value is held exactly. Of any other, only that the argument may be left out."""
    if parameter.default is Parameter.empty:
        return "required"
    is_plain = isinstance(parameter.default, str | int | float | tuple | None)
    return repr(parameter.default) if is_plain else "optional"


def assert_takes_the_released_calls(function, released):
    today = {each["name"]: each for each in parameters(function)}
    for position, old in enumerate(released):
        new = today.pop(old["name"])
        assert new["kind"] in (old["kind"], "POSITIONAL_OR_KEYWORD")
        if old["kind"] in POSITIONAL:
            assert parameters(function)[position] == new
        if old["default"] == "optional":
            assert new["default"] != "required"
        elif old["default"] != "required":
            assert new["default"] == old["default"]
    for added in today.values():
        assert added["default"] != "required" or added["kind"] in VARIADIC


@pytest.mark.parametrize("qualified", NAMES["names"])
def test_a_public_name_is_exported_and_takes_the_same_calls(qualified):
    module_name, _, name = qualified.rpartition(".")
    module, released = import_module(module_name), NAMES["names"][qualified]
    assert name in module.__all__
    found = getattr(module, name)
    if "parameters" in released:
        assert_takes_the_released_calls(found, released["parameters"])
    if "bases" in released:
        assert set(released["bases"]) <= {base.__name__ for base in found.__mro__}


@pytest.mark.parametrize("name", NAMES["members"])
def test_an_object_keeps_its_attributes_and_methods(name):
    specimen = SPECIMENS[name]()
    for member, released in NAMES["members"][name].items():
        found = getattr(specimen, member)
        if released != "attribute":
            assert_takes_the_released_calls(found, released)


def test_the_statuses_keep_their_values():
    assert NAMES["statuses"].items() <= {each.name: each.value for each in tempter.Status}.items()
