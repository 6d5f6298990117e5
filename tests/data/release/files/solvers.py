"""A user's solvers. Journals hold this file's digest, so not a byte of it may change."""

from pathlib import Path

import tempter


class Base:
    polls_deadline = True

    def declines(self, puzzle):
        return None


class AlwaysNo(Base):
    name = "always-no"

    def solve(self, puzzle, limits):
        return tempter.Result.of(puzzle, None)

    def solutions(self, puzzle, limits):
        yield from ()


class Crashes(Base):
    name = "crashes"

    def solve(self, puzzle, limits):
        raise RuntimeError("on purpose")


class GivesUp(Base):
    name = "gives-up"

    def solve(self, puzzle, limits):
        raise tempter.Undecided("on purpose")

    def solutions(self, puzzle, limits):
        raise tempter.Undecided("on purpose")


class Witness(Base):
    name = "witness"

    def solve(self, puzzle, limits):
        steps = puzzle.steps if isinstance(puzzle, tempter.Maze) else ""
        with Path(__file__).with_name("seen.txt").open("a") as seen:
            print("/".join(puzzle.rows), steps, file=seen)
        raise tempter.Undecided("it only takes notes")

    solutions = solve
