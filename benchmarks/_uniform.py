"""The generator that people write for a stress test: one uniform maze inside the judge's limits."""

import random

rows, cols = random.randint(2, 6), random.randint(2, 6)
cells = random.choices(".X", (4, 1), k=rows * cols)
start, door = random.sample(range(rows * cols), 2)
cells[start], cells[door] = "S", "D"
print(rows, cols, random.randint(1, 49))
for row in range(rows):
    print("".join(cells[row * cols : (row + 1) * cols]))
print("0 0 0")
