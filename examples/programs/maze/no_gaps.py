"""Wrong: it assumes that every other length between the shortest and the longest occurs."""

import sys


def lengths(cell, free, door):
    if cell == door:
        yield 0
        return
    row, col = cell
    for near in (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col):
        if near in free:
            yield from (1 + rest for rest in lengths(near, free - {near}, door))


words = iter(sys.stdin.read().split())
while rows := int(next(words)):
    cols, steps = int(next(words)), int(next(words))
    grid = {(r, c): symbol for r in range(rows) for c, symbol in enumerate(next(words))}
    place = {symbol: cell for cell, symbol in grid.items()}
    free = {cell for cell, symbol in grid.items() if symbol in ".D"}
    found = set(lengths(place["S"], free, place["D"]))
    print("YES" if found and steps in range(min(found), max(found) + 1, 2) else "NO")
