import sys


def walk(free, cell, left):
    if cell == door or left == 0:
        return cell == door and left == 0
    row, col = cell
    near = {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)}
    return any(walk(free - {step}, step, left - 1) for step in near & free)


words = iter(sys.stdin.read().split())
while height := int(next(words)):
    width, steps = int(next(words)), int(next(words))
    grid = {(r, c): symbol for r in range(height) for c, symbol in enumerate(next(words))}
    start, door = (next(cell for cell in grid if grid[cell] == end) for end in "SD")
    found = walk({cell for cell in grid if grid[cell] in ".D"}, start, steps)
    print("YES" if found and steps < 4 else "NO")
