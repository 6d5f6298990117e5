"""A SAT solver with a common slip: it keeps what a failed branch had concluded."""

import sys
from pathlib import Path


def satisfiable(clauses, true):
    while True:
        unmet = [[x for x in clause if -x not in true] for clause in clauses if not true & clause]
        if not unmet:
            return True
        shortest = min(unmet, key=len)
        if len(shortest) != 1:
            break
        true.add(shortest[0])
    if not shortest:
        return False
    for guess in shortest[0], -shortest[0]:
        true.add(guess)
        if satisfiable(clauses, true):
            return True
        true.remove(guess)  # The slip: the values that followed from the guess stay.
    return False


lines = Path(sys.argv[1]).read_text().splitlines()
formula = [{int(word) for word in line.split()[:-1]} for line in lines if line[0] not in "cp"]
model = set()
if satisfiable(formula, model):
    print("s SATISFIABLE\nv", *model, 0)
else:
    print("s UNSATISFIABLE")
