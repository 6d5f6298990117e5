"""The maze as CNF over moves, with loops cut off lazily.

Mistake: the cut forbids entering all of a loop's cells, where it should forbid the loop's moves.
The path itself may need all those cells.
"""

from tempter.models import Cnf, Encoding, Move, path_from_moves


def encode(maze):
    cnf, cells = Cnf(), list(maze.cells())
    move = {Move(a, b): cnf.new_variable() for a in cells for b in maze.neighbours(a)}
    entered = {cell: cnf.new_variable() for cell in cells}
    cnf.add([-entered[maze.start]])
    cnf.add([entered[maze.door]])
    for cell in cells:
        inward = [move[Move(near, cell)] for near in maze.neighbours(cell)]
        outward = [move[Move(cell, near)] for near in maze.neighbours(cell)]
        cnf.exactly_one([*inward, -entered[cell]])
        if cell == maze.start:
            cnf.exactly_one(outward)
        elif cell == maze.door:
            for literal in outward:
                cnf.add([-literal])
        else:
            cnf.exactly_one([*outward, -entered[cell]])
        for near in maze.neighbours(cell):
            cnf.add([-move[Move(cell, near)], -move[Move(near, cell)]])
    cnf.exactly(list(entered.values()), maze.steps)

    def cuts(facts):
        after = {fact.source: fact.target for fact in facts}
        cell, clauses = maze.start, []
        while cell in after:
            cell = after.pop(cell)
        while after:
            cell, loop = min(after), []
            while cell in after:
                loop.append(Move(cell, after.pop(cell)))
                cell = loop[-1].target
            clauses.append([-entered[arc.target] for arc in loop])  # FAULT
        return clauses

    return Encoding(cnf, move, path_from_moves, cuts)
