"""Mazes for a guided search.

Most are built around a path, so that they need no solver and have a solution to pin. A model that
loses one path in fifty still says YES, so often the floor beside that path is walled off. A mutant
keeps its parent's path, as a solution if the edit allows that, and otherwise as a near miss.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from random import Random

from tempter.checking.problem import Candidate
from tempter.checking.problems import maze_cases
from tempter.checking.problems.grid import as_candidate
from tempter.checking.problems.layouts import Walls, distance, orbit
from tempter.puzzles.grid import FLOOR, WALL, Cell, around, painted
from tempter.puzzles.maze import DOOR, START, Maze, Path
from tempter.puzzles.symmetry import Symmetry, own_symmetries

_MOST_CELLS_FOR_LENGTHS = 36
"""Past this the oracle would take longer than the solver that is under test."""
_LARGEST_SIDE_FOR_A_NO = 8
_SHARE_SYMMETRIC = 0.3


def new_maze(rng: Random, side: int) -> Candidate:
    """Return a maze whose longer side is this one."""
    walls = Walls.random(rng, side)
    start, door = rng.sample(walls.everywhere, 2)
    is_symmetric = rng.random() < _SHARE_SYMMETRIC
    if is_symmetric:
        symmetry = walls.some_symmetry(rng)
        fixed = [cell for cell in walls.everywhere if symmetry.of_cell(cell) == cell]
        walls = walls.symmetrise(symmetry)
        if rng.random() < _SHARE_SYMMETRIC:
            pass  # Only its walls are symmetric, which a careless test of symmetry may overlook.
        elif len(fixed) >= 2:
            start, door = rng.sample(fixed, 2)
        elif start not in fixed:
            door = symmetry.of_cell(start)
    made = _with_any_steps(rng, _maze(walls, start, door))
    if made.hint and not is_symmetric and rng.random() < 0.4:
        return tighten_maze(rng, made)
    return made


def plain_mazes(most: int) -> Iterator[Candidate]:
    """Yield each open rectangle from corner to corner, with its shortest path and its longest."""
    for height, width in sorted(product(range(2, most + 1), repeat=2), key=prod):
        walls = Walls(height, width)
        edge = [
            *((0, col) for col in range(width)),
            *((row, width - 1) for row in range(1, height)),
        ]
        snake = [
            (row, col) for row in range(height) for col in range(width)[:: -1 if row % 2 else 1]
        ]
        yield from (_around(path, walls) for path in (edge, snake))


def mutate_maze(rng: Random, parent: Candidate, numbers: Sequence[int], most: int) -> Candidate:
    """Return a maze that differs a little."""
    maze: Maze = parent.case
    if parent.hint and rng.random() < 0.7:
        plan, edit = _Plan(Walls.of(maze), list(parent.hint)), rng.choice(_EDITS)
        for _ in range(rng.choice((1, 1, 1, 2, 4))):
            plan = edit(rng, plan, numbers, most)
        walls = plan.walls.keep_a_symmetry(rng, maze) if rng.random() < 0.5 else plan.walls
        return _around(plan.path, walls)
    walls, ends = Walls.of(maze), [maze.start, maze.door]
    match rng.randrange(4):
        case 0:
            walls = walls.vary(rng).keep_a_symmetry(rng, maze)
        case 1:
            walls = walls.resize(rng, numbers, most)
        case 2:
            ends[rng.randrange(2)] = rng.choice(walls.everywhere)
    if len(set(ends).intersection(walls.everywhere)) < 2:
        ends = rng.sample(walls.everywhere, 2)
    changed = _maze(walls, ends[0], ends[1])
    if rng.random() < 0.6:
        return _with_any_steps(rng, changed)
    nearby = maze.steps + rng.choice((-2, 0, 2, 4))
    steps = rng.choice([nearby, *rng.sample(numbers, min(len(numbers), 1))])
    steps = min(max(steps, 1), maze_cases.most_steps(changed))
    return as_candidate(Maze(changed.rows, steps), parent.hint)


def tighten_maze(rng: Random, parent: Candidate) -> Candidate:
    """Return the maze with some or all of the floor beside its path walled off."""
    maze: Maze = parent.case
    spare = sorted(set(maze.cells()).difference(parent.hint or maze.cells()))
    count = rng.choice((1, 2, len(spare) // 2, len(spare), len(spare)))
    walled = rng.sample(spare, min(len(spare), count))
    if len(walled) == 1:  # With its images, since the fault may need the symmetry.
        images = {image for each in own_symmetries(maze) for image in orbit(walled[0], each)}
        walled = sorted(images.intersection(spare))
    return as_candidate(maze.with_rows(painted(maze.rows, walled, WALL)), parent.hint)


def maze_excerpts(maze: Maze, path: Path) -> Iterator[Candidate]:
    """Yield stretches of the path, each with just its own floor or with the maze's, and cropped."""
    steps, own = len(path) - 1, Walls.of(maze)
    for length in sorted({steps, steps - 1, 3 * steps // 4, steps // 2, steps // 4} - {0, -1}):
        for first in sorted({*range(0, steps - length, max(length // 3, 1)), steps - length}):
            stretch = list(path[first : first + length + 1])
            if stretch[0] != stretch[-1] and set(stretch) <= set(own.everywhere):
                for walls in own, own.holding(set(own.everywhere)):
                    plan = _Plan(walls, stretch)
                    yield from (_around(each.path, each.walls) for each in (plan, plan.crop()))


def _maze(walls: Walls, start: Cell, door: Cell, steps: int = 1) -> Maze:
    rows = [
        "".join(WALL if (row, col) in walls.cells else FLOOR for col in range(walls.width))
        for row in range(walls.height)
    ]
    return Maze(painted(painted(tuple(rows), [start], START), [door], DOOR), steps)


def _around(path: Sequence[Cell], walls: Walls) -> Candidate:
    """Return the maze that this path solves, with those of the walls that are not in its way."""
    maze = _maze(walls.holding(walls.cells.difference(path)), path[0], path[-1], len(path) - 1)
    return as_candidate(maze, tuple(path))


def _with_any_steps(rng: Random, maze: Maze) -> Candidate:
    """Choose T: next to where the answer changes, or for a random path, or for a near miss."""
    if maze.height * maze.width <= _MOST_CELLS_FOR_LENGTHS and rng.random() < 0.4:
        (lengths,) = maze_cases.feasible_lengths([maze])
        yes, no = maze_cases.telling_steps(maze, lengths, rng)
        choices = [*yes, *lengths[-1:] * 3] if yes and rng.random() < 0.5 else no
        return as_candidate(Maze(maze.rows, rng.choice(choices)))
    path = _random_path(rng, maze)
    is_small = max(maze.height, maze.width) <= _LARGEST_SIDE_FOR_A_NO
    if not path and is_small:
        return as_candidate(Maze(maze.rows, distance(maze.start, maze.door) + 2 * rng.randrange(3)))
    path = path or _random_path(rng, _maze(Walls(maze.height, maze.width), maze.start, maze.door))
    made = _around(path, Walls.of(maze))
    return _spoil(rng, made.case, path) if is_small and rng.random() < 0.25 else made


def _spoil(rng: Random, maze: Maze, path: list[Cell]) -> Candidate:
    """Return a near miss: a path that is too short, goes through a wall, or visits a cell twice."""
    place, choice = rng.randrange(len(path)), rng.random()
    if choice < 0.6:
        spare = (maze.area - len(path)) // 2
        steps = maze.steps + 2 * rng.randint(1, max(min(spare, 8), 1))
        return as_candidate(Maze(maze.rows, steps), tuple(path))
    if choice < 0.7 and 0 < place < maze.steps:
        return as_candidate(maze.with_rows(painted(maze.rows, [path[place]], WALL)), tuple(path))
    near = rng.choice(maze.neighbours(path[place]))
    free = set(maze.cells()).difference(path, [near])
    loop = _lengthen(rng, [path[place], near], free, rng.randrange(6))
    walk = *path[:place], *loop, *path[place:]
    return as_candidate(Maze(maze.rows, len(walk) - 1), walk)


def _random_path(rng: Random, maze: Maze) -> list[Cell]:
    """Return a walk that leans towards the door or away, or keeps straight on, with some detours.

    It is empty if the door is out of reach.
    """
    lean, inertia, door = rng.choice((-1, 0, 0.3, 2)), rng.choice((0, 0, 5)), maze.door
    path, seen = [maze.start], {maze.start}

    def cost(cell: Cell) -> float:
        (row, col), *_ = path[-2:]
        is_turn = cell[0] != row and cell[1] != col
        return lean * distance(cell, door) + inertia * is_turn + 2 * rng.random()

    while path and path[-1] != door:
        if ahead := [cell for cell in maze.neighbours(path[-1]) if cell not in seen]:
            path.append(min(ahead, key=cost))
            seen.add(path[-1])
        else:
            path.pop()
    free = set(maze.cells()).difference(path)
    return path and _lengthen(
        rng, path, free, rng.choice((0, rng.randint(0, len(free)), 8 * len(free)))
    )


def _lengthen(rng: Random, path: list[Cell], free: set[Cell], tries: int) -> list[Cell]:
    """Try so many times to push a step sideways, over two of the free cells."""
    path = path.copy()
    for _ in range(tries):
        place, side = rng.randrange(1, len(path)), rng.choice((1, -1))
        (row, col), (next_row, next_col) = path[place - 1 : place + 1]
        down, across = side * (next_col - col), side * (next_row - row)
        pair = [(row + down, col + across), (next_row + down, next_col + across)]
        if free.issuperset(pair):
            path[place:place] = pair
            free.difference_update(pair)
    return path


@dataclass(frozen=True)
class _Plan:
    """A path, and walls that give way to it. Each edit returns a plan that differs a little."""

    walls: Walls
    path: list[Cell]

    def crop(self) -> "_Plan":
        rows, cols = zip(*self.path, strict=True)
        return self.move(
            -min(rows), -min(cols), max(rows) - min(rows) + 1, max(cols) - min(cols) + 1
        )

    def move(self, down: int, across: int, height: int, width: int) -> "_Plan":
        """Return it shifted into another rectangle, or as it is if the path would not fit there."""
        bare = Walls(max(height, 2), max(width, 2))
        path = [(row + down, col + across) for row, col in self.path]
        cells = {(row + down, col + across) for row, col in self.walls.cells}
        room = set(bare.everywhere)
        return _Plan(bare.holding(cells & room), path) if room.issuperset(path) else self

    @property
    def free(self) -> set[Cell]:
        return set(self.walls.everywhere).difference(self.path)


def _vary_walls(rng: Random, plan: _Plan, *_: object) -> _Plan:
    walls = plan.walls
    choices = [*[walls.vary(rng)] * 4, walls.holding(set()), walls.holding(plan.free)]
    return replace(plan, walls=rng.choice(choices))


def _add_detour(rng: Random, plan: _Plan, *_: object) -> _Plan:
    longer = (_lengthen(rng, plan.path, plan.free, 1) for _ in range(8))
    return replace(
        plan, path=next((each for each in longer if len(each) > len(plan.path)), plan.path)
    )


def _cut_short(rng: Random, plan: _Plan, *_: object) -> _Plan:
    """Skip a part of the path, or lose a cell at one end. The floor that is left may be walled."""
    path, place = plan.path, rng.randrange(len(plan.path))
    later = [i for i in range(place + 2, len(path)) if distance(path[place], path[i]) == 1]
    if later:
        shorter = path[: place + 1] + path[rng.choice(later) :]
    else:
        shorter = rng.choice((path[1:], path[:-1]))
    walls = plan.walls.holding(plan.walls.cells.union(path)) if rng.random() < 0.5 else plan.walls
    return _Plan(walls, shorter) if len(shorter) > 1 else plan


def _move_an_end(rng: Random, plan: _Plan, *_: object) -> _Plan:
    """Move an end to a neighbour. If that is on the path, what follows it is turned round."""
    order = rng.choice((1, -1))
    path = plan.path[::order]
    near = rng.choice(around(path[-1]))
    if near in path:
        after = path.index(near) + 1
        path = path[:after] + path[after:][::-1]
    return replace(plan, path=(path + [near] * (near in plan.free))[::order])


def _resize(rng: Random, plan: _Plan, numbers: Sequence[int], most: int) -> _Plan:
    """Change a side, at either of its ends. What is new may be all wall."""
    old, new = plan.walls, plan.walls.resize(rng, numbers, most)
    is_near = rng.random() < 0.5
    down, across = is_near * (new.height - old.height), is_near * (new.width - old.width)
    moved = plan.move(down, across, new.height, new.width)
    has_spare_floor = bool(plan.free - old.cells)
    return moved if has_spare_floor else replace(moved, walls=moved.walls.holding(moved.free))


def _turn(rng: Random, plan: _Plan, *_: object) -> _Plan:
    walls = plan.walls
    turn = Symmetry(walls.height, walls.width, *(rng.random() < 0.5 for _ in range(3)))
    shape = (walls.width, walls.height) if turn.transposes else (walls.height, walls.width)
    turned = Walls(*shape, frozenset(map(turn.of_cell, walls.cells)))
    return _Plan(turned, list(map(turn.of_cell, plan.path))[:: rng.choice((1, -1))])


_EDITS: Sequence[Callable[[Random, _Plan, Sequence[int], int], _Plan]] = (
    _vary_walls, _vary_walls, _add_detour, _cut_short, _move_an_end, _move_an_end, _resize, _turn,
)  # fmt: skip
