"""A solver that imports the module beside it. Journals hold this file's digest."""

from neighbouring_search import find_path

import tempter


class Search:
    name = "search"

    def declines(self, maze):
        return None

    def solve(self, maze, limits):
        return tempter.Result.of(maze, find_path(maze, (maze.start,)))
