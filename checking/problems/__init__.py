"""The maze, the board and CNF formulas, each as a Problem."""
