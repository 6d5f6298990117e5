"""The maze as a plain depth-first search that remembers its dead ends.

Mistake: a dead end is remembered by the last move and the steps left, although it also depends
on which cells the path has used.
"""


def encode(maze):
    path, used, dead = [maze.start], {maze.start}, set()

    def extend(left):
        here = path[-1]
        if here == maze.door:
            return left == 0
        distance = abs(here[0] - maze.door[0]) + abs(here[1] - maze.door[1])
        if distance > left or (left - distance) % 2:
            return False
        key = (tuple(path[-2:]), left)  # FAULT
        if key in dead:
            return False
        for near in sorted(maze.neighbours(here)):
            if near not in used:
                path.append(near)
                used.add(near)
                if extend(left - 1):
                    return True
                used.remove(path.pop())
        dead.add(key)
        return False

    return tuple(path) if extend(maze.steps) else None
