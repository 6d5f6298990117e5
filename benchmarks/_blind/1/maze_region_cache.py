"""The maze as a plain search with a cache of dead ends. There is no mistake.

The cache's key leaves out the path so far. It holds the cells that can still be reached, which
are all that the rest of the path depends on.
"""


def reachable(maze, here, free):
    found, queue = set(), [here]
    for cell in queue:
        for near in maze.neighbours(cell):
            if near in free and near not in found:
                found.add(near)
                if near != maze.door:
                    queue.append(near)
    return frozenset(found)


def encode(maze):
    if (sum(maze.start) + sum(maze.door) + maze.steps) % 2:
        return None
    stack, tried = [((maze.start,), frozenset(maze.cells()) - {maze.start})], set()
    while stack:
        path, free = stack.pop()
        here, left = path[-1], maze.steps + 1 - len(path)
        if here == maze.door:
            if left == 0:
                return path
            continue
        if abs(here[0] - maze.door[0]) + abs(here[1] - maze.door[1]) > left:
            continue
        free = reachable(maze, here, free)
        others = sum((sum(cell) - sum(here)) % 2 for cell in free)
        if maze.door not in free or others < (left + 1) // 2 or len(free) - others < left // 2:
            continue
        if (here, left, free) not in tried:
            tried.add((here, left, free))
            stack += [((*path, n), free - {n}) for n in maze.neighbours(here) if n in free]
    return None
