"""Test a function of your own: pytest test_own_function.py"""

import tempter


def tile(board):
    """A grid of labels for a square of side 2^k with one hole."""
    labels = [[0] * board.width for _ in range(board.height)]
    pending, tiles = [(0, 0, board.height, board.holes[0])], 0
    while pending:
        top, left, side, hole = pending.pop()
        if side == 1:
            continue
        half, tiles = side // 2, tiles + 1
        for down, across in (0, 0), (0, 1), (1, 0), (1, 1):
            own = hole
            if (hole[0] >= top + half, hole[1] >= left + half) != (down, across):
                own = top + half - 1 + down, left + half - 1 + across
                labels[own[0]][own[1]] = tiles
            pending.append((top + down * half, left + across * half, half, own))
    return labels


def test_tile():
    tempter.check("board", tile, max_cases=100)
