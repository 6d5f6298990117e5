"""Each command's options, the solvers' names, the keys of JSON and CSV, and the exit codes."""

import re

import pytest

from tests.release.released import recorded, run

COMMANDS = recorded("commands")
NAMED_BY_THE_DATA = "covered", "count"
"""Objects whose keys are values, such as the lengths of paths."""


def options(command):
    """Each flag, with `=` if it takes a value, and once more for each of its choices."""
    found = set()
    listing = run(f"{command} --help").out.partition("\nOptions:")[2]
    for flags, value in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)( \S+)?", listing, re.MULTILINE):
        choices = re.findall(r"[\w-]+", value) if value.startswith(" [") else []
        for flag in flags.split(", "):
            found |= {f"{flag}=" if value else flag, *(f"{flag}={each}" for each in choices)}
    return found


def solvers():
    """Each solver with each of its abilities, options and choices."""
    found = set()
    for row in run("solvers --json").records:
        name = f"{row['puzzle']} {row['solver']}"
        found |= {f"{name} can {ability}" for ability in row["can"].split(", ")}
        for option in row["options"]:
            found |= {f"{name}:{option['name']}={each}" for each in option["choices"] or [""]}
    return found


def keys(value, path=""):
    """The path to each value, with its type unless it is null."""
    yield path
    if value is not None:
        is_number = type(value) in (int, float)
        yield f"{path}: {'number' if is_number else type(value).__name__}"
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict) and path.rpartition(".")[2] not in NAMED_BY_THE_DATA:
        for key, item in value.items():
            yield from keys(item, f"{path}.{key}")


def outcome(lines):
    """The exit code of the last of these commands, and the keys or columns that it prints."""
    for line in lines.split(" && "):
        done = run(line)
    if "--json" in line:
        return done, {key for record in done.records for key in keys(record)}
    return done, set(done.out.splitlines()[0].split(",")) if "--csv" in line else set()


@pytest.mark.parametrize("command", COMMANDS["options"])
def test_a_command_keeps_its_options(command):
    assert set(COMMANDS["options"][command]) <= options(command)


@pytest.mark.slow
def test_the_solvers_keep_their_names_abilities_and_options():
    assert set(COMMANDS["solvers"]) <= solvers()


@pytest.mark.parametrize("lines", COMMANDS["runs"])
def test_a_run_keeps_its_exit_code_and_its_keys(lines):
    released = COMMANDS["runs"][lines]
    done, printed = outcome(lines)
    assert done.code == released["code"], done.err
    assert set(released["keys"]) <= printed
