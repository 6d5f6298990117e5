"""A right solution: backtracking that gives up once too few cells are within reach."""

import sys


def around(cell):
    row, col = cell
    return (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)


def reaches(here, door, free, left):
    if here == door or left == 0:
        return here == door and left == 0
    if abs(here[0] - door[0]) + abs(here[1] - door[1]) > left:
        return False
    usable, edge = {door}, [door]
    for cell in edge:
        found = free.intersection(around(cell)) - usable
        usable |= found
        edge += found
    like_door = sum(sum(cell) % 2 == sum(door) % 2 for cell in usable)
    if like_door < (left + 1) // 2 or len(usable) - like_door < left // 2:
        return False
    steps = usable.intersection(around(here))
    return any(reaches(cell, door, usable - {cell}, left - 1) for cell in steps)


words = iter(sys.stdin.read().split())
while rows := int(next(words, 0)):
    cols, steps = int(next(words)), int(next(words))
    grid = {(r, c): symbol for r in range(rows) for c, symbol in enumerate(next(words))}
    place = {symbol: cell for cell, symbol in grid.items()}
    free = {cell for cell, symbol in grid.items() if symbol in ".D"}
    parity_fits = (sum(place["S"]) + sum(place["D"]) + steps) % 2 == 0
    print("YES" if parity_fits and reaches(place["S"], place["D"], free, steps) else "NO")
