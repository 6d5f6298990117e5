"""Wrong: breadth-first search finds out whether T steps are enough, not whether they fit."""

while (header := input().split()) != ["0", "0", "0"]:
    rows, cols, steps = map(int, header)
    grid = {(r, c): symbol for r in range(rows) for c, symbol in enumerate(input())}
    reached = {cell for cell, symbol in grid.items() if symbol == "S"}
    for _ in range(steps):
        moves = (0, 1), (1, 0), (0, -1), (-1, 0)
        nearby = {(r + down, c + across) for r, c in reached for down, across in moves}
        reached |= {cell for cell in nearby if grid.get(cell, "X") != "X"}
    print("YES" if any(grid[cell] == "D" for cell in reached) else "NO")
