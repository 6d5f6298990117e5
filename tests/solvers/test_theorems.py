"""Published theorems as oracles, for a model and for a solver that shares no code with it."""

from itertools import combinations, combinations_with_replacement, product

import pytest
from hypothesis import given

import tempter
from tempter import Board, Maze
from tests.support import every_path, mazes

pytestmark = pytest.mark.slow

tilers = pytest.mark.parametrize("solver", ["cpsat", "backtrack"])
walkers = pytest.mark.parametrize("solver", ["cpsat", "backtrack", "bitboard"])


def answer(puzzle, solver):
    return {"YES": True, "NO": False}[tempter.solve(puzzle, solver).answer]


@pytest.mark.parametrize(("solver", "k"), [("cpsat", 2), ("recursive", 3)])
def test_golomb_any_hole_in_a_square_of_side_two_to_the_k(solver, k):
    for side in (2**power for power in range(k + 1)):
        for hole in product(range(side), repeat=2):
            assert answer(Board.rectangle(side, side, [hole]), solver)
    for side in 2 ** (k + 1), 4**k:
        assert answer(Board.rectangle(side, side, [(side - 3, 5)]), solver)


@tilers
def test_chu_and_johnsonbaugh_full_rectangles(solver):
    for m, n in combinations_with_replacement(range(1, 8), 2):
        three_by_odd = 3 in (m, n) and m * n % 2 == 1
        expected = min(m, n) >= 2 and m * n % 3 == 0 and not three_by_odd
        assert answer(Board.rectangle(n, m), solver) == expected, (m, n)


@tilers
@pytest.mark.parametrize(("m", "n"), [(2, 2), (2, 5), (2, 8), (4, 4), (4, 7), (5, 5), (5, 8)])
def test_ash_and_golomb_deficient_rectangles(solver, m, n):
    """The hole is in one quarter, of which the others are mirror images."""
    for row, col in product(range(1, (m + 3) // 2), range(1, (n + 3) // 2)):
        bad = (
            (m == 2 and col % 3 == 0)
            or (m == n == 5 and (row % 2 == 0 or col % 2 == 0))
            or (m == 5 < n and (row, col) in [(3, 2), (3, n - 1)])
        )
        assert answer(Board.rectangle(m, n, [(row - 1, col - 1)]), solver) == (not bad), (row, col)


def has_hamiltonian_path(height, width, s, t):
    """Itai, Papadimitriou and Szwarcfiter; s is not right of t."""
    s_odd, t_odd = sum(s) % 2, sum(t) % 2
    if not (s_odd != t_odd if height * width % 2 == 0 else not s_odd and not t_odd):
        return False
    if height == 1:
        return (s[1], t[1]) == (0, width - 1)
    if height == 2:
        return not 0 < s[1] == t[1] < width - 1
    stranded = s[1] < t[1] - 1 or (s[0] == 1 and s[1] < t[1])
    return not (height == 3 and width % 2 == 0 and s_odd and stranded)


def cells_on_the_longest_path(height, width, s, t):
    """Keshavarz-Kohjerdi and others."""
    if height == 1:
        return t[1] - s[1] + 1
    if height == 2 and s[0] != t[0] and t[1] - s[1] <= 1:
        return max(s[1] + t[1] + 2, 2 * width - s[1] - t[1])
    if has_hamiltonian_path(height, width, s, t):
        return height * width
    one_colour = sum(s) % 2 == sum(t) % 2
    return height * width - (1 if one_colour == (height * width % 2 == 0) else 2)


@walkers
@pytest.mark.parametrize(("height", "width"), [(1, 4), (2, 4), (2, 5), (3, 3), (3, 4), (4, 4)])
def test_hamiltonian_and_longest_paths_on_open_boards(solver, height, width):
    by_column = [(row, col) for col in range(width) for row in range(height)]
    for s, t in list(combinations(by_column, 2))[:: 7 if solver == "cpsat" else 1]:
        rows = [
            "".join({s: "S", t: "D"}.get((r, c), ".") for c in range(width)) for r in range(height)
        ]
        longest = cells_on_the_longest_path(height, width, s, t) - 1
        assert answer(Maze(rows, longest), solver)
        assert not answer(Maze(rows, longest + 2), solver)
        through_all = answer(Maze(rows, height * width - 1), solver)
        assert through_all == has_hamiltonian_path(height, width, s, t)


@walkers
def test_without_an_enclosed_wall_the_lengths_have_no_gaps(solver):
    """Asgharian Sardroud and Bagheri. Each wall here reaches the rim; then one is enclosed."""
    for rows in "S...X/....X/XX.../....D", "XXS../XX..X/X...X/X.D.X", "..X../.SX../...D./X....":
        lengths = [t for t in range(1, 21) if answer(Maze(rows, t), solver)]
        assert lengths == list(range(lengths[0], lengths[-1] + 1, 2))
    assert [t for t in range(1, 9) if answer(Maze("SD./.X./...", t), solver)] == [1, 7]


@given(mazes(side=5))
def test_the_reach_prune_changes_no_solution(maze):
    pruned, plain = (set(tempter.solutions(maze, f"backtrack:reach={on}")) for on in ("on", "off"))
    assert pruned == plain == every_path(maze)


def test_deep_searches_do_not_hit_the_recursion_limit():
    corridor = Maze(["S" + "." * 2046 + "D"], 2047)
    assert answer(corridor, "backtrack:reach=off")
    assert answer(Board.rectangle(2, 1800), "backtrack") and answer(Board.rectangle(2, 1800), "dlx")
