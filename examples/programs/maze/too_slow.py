"""The exercise's own algorithm: right, but in Python far too slow just past the longest path."""

import sys


def reaches(row, col, left):
    if (symbol := grid.get((row, col), "X")) == "X" or left == 0:
        return symbol == "D"
    grid[row, col] = "X"
    around = (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)
    found = any(reaches(*near, left - 1) for near in around)
    grid[row, col] = symbol
    return found


words = iter(sys.stdin.read().split())
while rows := int(next(words)):
    cols, steps = int(next(words)), int(next(words))
    grid = {(r, c): symbol for r in range(rows) for c, symbol in enumerate(next(words))}
    place = {symbol: cell for cell, symbol in grid.items()}
    spare = steps - sum(abs(a - b) for a, b in zip(place["S"], place["D"], strict=True))
    print("YES" if spare >= 0 and spare % 2 == 0 and reaches(*place["S"], steps) else "NO")
