"""A right solution with habits of its own: prompts, the side first, and tiles from 0."""

from itertools import count, product


def cover(top, left, side, hole):
    if side == 1:
        return
    half, tile = side // 2, next(numbers)
    for down, across in product((0, 1), repeat=2):
        row, col = top + down * half, left + across * half
        own = hole
        if not (row <= hole[0] < row + half and col <= hole[1] < col + half):
            own = top + half - 1 + down, left + half - 1 + across
            board[own[0]][own[1]] = tile
        cover(row, col, half, own)


side, row, col = map(int, input("Side, row and column (from 0): ").split())
board, numbers = [[-1] * side for _ in range(side)], count()
cover(0, 0, side, (row, col))
for line in board:
    print(*line, sep="\t")
