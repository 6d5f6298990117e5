import sys
from itertools import count


def cover(top, left, side, hole):
    if side == 1:
        return
    label, half = next(labels), side // 2
    for down in 0, 1:
        for across in 0, 1:
            row, col = top + down * half, left + across * half
            taken = hole
            if not (row <= hole[0] < row + half and col <= hole[1] < col + half):
                taken = top + half - 1 + down, left + half - 1 + across
                grid[taken[0]][taken[1]] = label
            cover(row, col, half, taken)


for line in sys.stdin:
    row, col, side = map(int, line.split())
    grid, labels = [[0] * side for _ in range(side)], count(1)
    cover(0, 0, side, (row, col))
    for cells in grid:
        print(*cells, sep="\t")
