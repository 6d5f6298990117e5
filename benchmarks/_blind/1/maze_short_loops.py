"""The maze as a CNF over moves: flow through each cell, T moves in all, and no loops.

Mistake: only the loops of two and of four cells are forbidden. A longer loop beside the path can
make up the number of moves.
"""

from tempter.models import Cnf, Encoding, Move, path_from_moves


def encode(maze):
    cnf, cells = Cnf(), list(maze.cells())
    move = {(a, b): cnf.new_variable() for a in cells for b in maze.neighbours(a)}
    for cell in cells:
        leaving = [move[cell, near] for near in maze.neighbours(cell)]
        entering = [move[near, cell] for near in maze.neighbours(cell)]
        if cell in (maze.start, maze.door):
            needed, barred = (leaving, entering) if cell == maze.start else (entering, leaving)
            cnf.exactly_one(needed)
            for literal in barred:
                cnf.add([-literal])
            continue
        for one, other in (leaving, entering), (entering, leaving):
            cnf.at_most_one(one)
            for literal in one:
                cnf.implies(literal, other)
    cnf.exactly(list(move.values()), maze.steps)
    for a, b in move:
        cnf.add([-move[a, b], -move[b, a]])
    for row, col in cells:
        square = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)]
        if all(map(maze.is_open, square)):
            for loop in square, square[::-1]:
                cnf.add([-move[loop[i - 1], loop[i]] for i in range(4)])  # FAULT
    return Encoding(cnf, {Move(a, b): used for (a, b), used in move.items()}, path_from_moves)
