"""Solve a maze and a board, and cross-check two solvers. A script needs no __main__ guard."""

import tempter

print(tempter.solve(tempter.Maze(["S.X.", "..X.", "...D"], steps=5), solver="cpsat"))
print(tempter.solve(tempter.Board.rectangle(4, 4, holes=[(0, 1)]), solver="recursive"))
print(tempter.crosscheck("maze", ["sat", "backtrack"], random=100, seed=1))
