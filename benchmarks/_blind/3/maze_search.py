"""The maze as a plain depth-first search that remembers the states from which it failed.

Mistake: a state holds how many cells can still be reached, and not which ones.
"""


def reachable(maze, origin, used):
    found, stack = set(), [origin]
    while stack:
        for near in maze.neighbours(stack.pop()):
            if near not in used and near not in found:
                found.add(near)
                if near != maze.door:
                    stack.append(near)
    return frozenset(found)


def encode(maze):
    if (sum(maze.start) + sum(maze.door) + maze.steps) % 2:
        return None
    failed = set()

    def extend(path):
        here, left = path[-1], maze.steps + 1 - len(path)
        if here == maze.door or left == 0:
            return path if here == maze.door and left == 0 else None
        room = reachable(maze, here, set(path))
        state = (here, left, len(room))  # FAULT
        if maze.door not in room or len(room) < left or state in failed:
            return None
        for near in maze.neighbours(here):
            if near in room and (whole := extend([*path, near])):
                return whole
        failed.add(state)
        return None

    return extend([maze.start])
