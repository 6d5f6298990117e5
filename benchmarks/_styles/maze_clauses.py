"""Clauses gathered in a list, over facts and a decoder that are the author's own."""

from itertools import combinations

from tempter.models import Cnf, Encoding


def walk(maze, facts):
    return [(row, col) for _, row, col in sorted(facts)]


def encode(maze):
    cnf, last, x, clauses = Cnf(), maze.steps, {}, []
    for t in range(last + 1):
        for row in range(maze.height):
            for col in range(maze.width):
                if maze.rows[row][col] != "X":
                    x[t, row, col] = cnf.new_variable()
    clauses.append([x[0, *maze.start]])
    clauses.append([x[last, *maze.door]])
    for t, row, col in x:
        if t < last:
            onward = [(t + 1, *near) for near in maze.neighbours((row, col))]
            clauses.append([-x[t, row, col]] + [x[key] for key in onward if key in x])
    for clause in clauses:
        cnf.add(clause)
    for t in range(last + 1):
        for a, b in combinations([key for key in x if key[0] == t], 2):
            cnf.add([-x[a], -x[b]])
    for cell in maze.cells():
        cnf.at_most_one(x[key] for key in x if key[1:] == cell)
    return Encoding(cnf, x, walk)
