"""A depth-first search of the maze that remembers the states from which it failed.

Mistake: a state records how many cells are still within reach, and not which ones.
"""


def within_reach(maze, cell, used):
    seen, stack = set(), [cell]
    while stack:
        for near in maze.neighbours(stack.pop()):
            if near not in used and near not in seen:
                seen.add(near)
                if near != maze.door:
                    stack.append(near)
    return seen


def encode(maze):
    path, failed = [maze.start], set()

    def extend(cell, left):
        if cell == maze.door or left == 0:
            return cell == maze.door and left == 0
        room = within_reach(maze, cell, set(path))
        if maze.door not in room or len(room) < left:
            return False
        state = cell, left, len(room)  # FAULT
        if state in failed:
            return False
        for near in maze.neighbours(cell):
            if near in room:
                path.append(near)
                if extend(near, left - 1):
                    return True
                path.pop()
        failed.add(state)
        return False

    if (sum(maze.start) + sum(maze.door) + maze.steps) % 2:
        return None
    return tuple(path) if extend(maze.start, maze.steps) else None
