"""Two models of the n queens, and a list of cases. Run it with `python examples/queens.py`."""

from itertools import combinations

from ortools.sat.python.cp_model import CpModel

import tempter


def plain(n):
    """Say of each pair of queens that they do not attack each other."""
    model = CpModel()
    queens = [model.new_int_var(0, n - 1, f"queen {row}") for row in range(n)]
    for (i, one), (j, other) in combinations(enumerate(queens), 2):
        model.add(one != other)
        model.add(one - other != j - i)
        model.add(other - one != j - i)
    return model, queens


def clever(n):
    """Say it in three constraints: one for the columns, and one for each way of the diagonals."""
    model = CpModel()
    queens = [model.new_int_var(0, n - 1, f"queen {row}") for row in range(n)]
    model.add_all_different(queens)
    model.add_all_different(queen + row for row, queen in enumerate(queens))
    model.add_all_different(queen - row for row, queen in enumerate(queens))
    return model, queens


def hasty(n):
    """The same, with a slip."""
    model = CpModel()
    queens = [model.new_int_var(0, n - 1, f"queen {row}") for row in range(n)]
    model.add_all_different(queens)
    model.add_all_different(queen + row for row, queen in enumerate(queens))
    model.add_all_different(queens[row] - row for row in range(1, n))
    return model, queens


if __name__ == "__main__":
    assert tempter.crosscheck(range(1, 9), [clever], reference=plain).ok
    print(tempter.crosscheck(range(1, 9), [hasty], reference=plain))
