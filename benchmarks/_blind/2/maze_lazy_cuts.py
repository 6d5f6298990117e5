"""The maze as a CNF on moves, in which loops beside the path are cut off when they appear.

Mistake: a cut forbids visiting all the cells of the loop, and not making all its moves.
"""

from tempter.models import Cnf, Encoding, Move, path_from_moves


def encode(maze):
    cnf, cells = Cnf(), list(maze.cells())
    move = {Move(a, b): cnf.new_variable() for a in cells for b in maze.neighbours(a)}
    visited = {cell: cnf.new_variable() for cell in cells}
    cnf.add([visited[maze.start]])
    cnf.add([visited[maze.door]])
    for cell in cells:
        out = [move[cell, near] for near in maze.neighbours(cell)]
        into = [move[near, cell] for near in maze.neighbours(cell)]
        for side, end in (out, maze.door), (into, maze.start):
            if cell == end:
                for literal in side:
                    cnf.add([-literal])
            else:
                cnf.exactly_one([*side, -visited[cell]])
    for (a, b), literal in move.items():
        if a < b:
            cnf.add([-literal, -move[b, a]])
    cnf.exactly(list(visited.values()), maze.steps + 1)

    def cuts(facts):
        after, cell = dict(facts), maze.start
        while cell in after:
            cell = after.pop(cell)
        clauses = []
        while after:
            cell, loop = min(after), []
            while cell in after:
                loop.append((cell, after[cell]))
                cell = after.pop(cell)
            clauses.append([-visited[source] for source, _ in loop])  # FAULT
        return clauses

    return Encoding(cnf, move, path_from_moves, cuts)
