"""Mazes for a guided search.

A model that loses one path in fifty still says YES, so most of these have few paths: T is the
longest length, or the floor beside one path is walled off.
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from tempter.checking.breeding import Breeder, Candidate, Walls, orbit, portions
from tempter.checking.problems import maze_cases as cases
from tempter.checking.problems import maze_oracle as oracle
from tempter.checking.problems.layouts import distance
from tempter.puzzles.grid import FLOOR, WALL, Cell, painted, symmetries
from tempter.puzzles.maze import DOOR, START, Maze, Path
from tempter.puzzles.symmetry import own_symmetries

_MOST_CELLS_FOR_LENGTHS = 36
"""Past this the oracle would take longer than the solver that is under test."""
_SHARE_OF_WINDING_PATHS = 0.2
_TWISTS_PER_CELL = 12


class MazeBreeder(Breeder[Maze, Path]):
    """Each method is described in `Breeder`."""

    def fresh(self, rng: Random, side: int) -> Candidate[Maze, Path]:
        walls = Walls.random(rng, side)
        start, door = _ends(rng, walls)
        if rng.random() < _SHARE_OF_WINDING_PATHS:
            path = _winding_path(rng, _maze(walls, start, door))
            if len(path) > 1:
                return _walled_in(path, walls)
        if rng.random() < 0.4:
            symmetry = walls.some_symmetry(rng)
            fixed = [cell for cell in walls.everywhere if symmetry.of_cell(cell) == cell]
            if len(fixed) >= 2 and rng.random() < 0.75:
                start, door = rng.sample(fixed, 2)
            elif start not in fixed:
                door = symmetry.of_cell(start)
            if rng.random() < 0.75:  # Otherwise only the ends are symmetric.
                return _with_steps(
                    rng, _maze(walls.made_symmetric(rng, symmetry), start, door), 0.1
                )
        return _with_steps(rng, _maze(walls, start, door), 0.5)

    def mutated(self, rng: Random, puzzle: Maze) -> Candidate[Maze, Path]:
        """Whatever made the case rare may lie in its walls, its ends, its symmetry or its T."""
        maze, edits = puzzle, rng.choice((0, 0, 1, 1, 1, 2, 3))
        for edit in rng.choices((_walls_varied, _end_moved, _turned), (3, 3, 1), k=edits):
            maze = edit(rng, maze)
        maze = _maze(Walls.of(maze).as_symmetric_as(rng, puzzle), maze.start, maze.door)
        if edits and puzzle.steps == puzzle.area - 1 and rng.random() < 0.6:
            # Its path filled the floor, and after an edit hardly any would.
            path = _random_path(rng, maze)
            if path:
                return _walled_in(tuple(path), Walls.of(maze))
        if not edits or rng.random() < 0.7:
            return _with_steps(rng, maze, 0.3 if edits else 0)
        steps = rng.choice((puzzle.steps, puzzle.steps + maze.area - puzzle.area))
        return Candidate(Maze(maze.rows, min(max(steps, 1), cases.most_steps(maze))))

    def narrowed(self, candidate: Candidate[Maze, Path]) -> Iterator[Candidate[Maze, Path]]:
        maze, path = candidate.puzzle, candidate.solution or ()
        spare = sorted(set(maze.cells()).difference(path))

        def mirrors(cell: Cell) -> list[Cell]:
            images = {image for each in own_symmetries(maze) for image in orbit(cell, each)}
            return sorted(images.intersection(spare))

        walled = (painted(maze.rows, cells, WALL) for cells in portions(spare, mirrors))
        narrower = (Candidate(maze.with_rows(rows), path) for rows in walled)
        yield next(narrower)
        # Where walls would switch the faulty rule off, an extreme T leaves few paths too.
        if maze.height * maze.width <= _MOST_CELLS_FOR_LENGTHS:
            (lengths,) = oracle.feasible_lengths([maze])
            yield from (Candidate(Maze(maze.rows, steps)) for steps in (lengths[-1], lengths[0]))
        yield from narrower

    def excerpts(self, candidate: Candidate[Maze, Path]) -> Iterator[Candidate[Maze, Path]]:
        """Stretches of the path, each walled in: where it lay, and in the least rectangle."""
        maze, path = candidate.puzzle, candidate.solution or ()
        steps = len(path) - 1
        for length in {steps, steps - 1, 3 * steps // 4, steps // 2, steps // 4} - {0}:
            for first in {*range(0, steps - length, max(length // 3, 1)), steps - length}:
                stretch = path[first : first + length + 1]
                rows, cols = zip(*stretch, strict=True)
                top, left = min(rows), min(cols)
                moved = tuple((row - top, col - left) for row, col in stretch)
                yield _walled_in(stretch, Walls(maze.height, maze.width))
                least = Walls(max(max(rows) - top + 1, 2), max(max(cols) - left + 1, 2))
                yield _walled_in(moved, least)


def _walled_in(path: Path, rectangle: Walls) -> Candidate[Maze, Path]:
    walls = rectangle.holding(set(rectangle.everywhere).difference(path))
    return Candidate(Maze(_maze(walls, path[0], path[-1]).rows, len(path) - 1), path)


def _maze(walls: Walls, start: Cell, door: Cell) -> Maze:
    rows = painted((FLOOR * walls.width,) * walls.height, walls.cells, WALL)
    return Maze(painted(painted(rows, [start], START), [door], DOOR), 1)


def _ends(rng: Random, walls: Walls) -> tuple[Cell, Cell]:
    """Anywhere, in the corners, away from the edge, or close together."""
    cells, bottom, right = walls.everywhere, walls.height - 1, walls.width - 1
    centre = rng.choice(cells)
    places = [
        cells,
        [cell for cell in cells if cell not in walls.cells],
        [(row, col) for row in (0, bottom) for col in (0, right)],
        [(row, col) for row, col in cells if 0 < row < bottom and 0 < col < right],
        [cell for cell in cells if distance(cell, centre) <= 1],
    ]
    start, door = rng.sample(rng.choice([each for each in places if len(each) >= 2]), 2)
    return start, door


def _walls_varied(rng: Random, maze: Maze) -> Maze:
    walls = Walls.of(maze).varied(rng)
    ends_stay = {maze.start, maze.door} <= set(walls.everywhere)
    return _maze(walls, maze.start, maze.door) if ends_stay else maze


def _end_moved(rng: Random, maze: Maze) -> Maze:
    walls = Walls.of(maze)
    moved, kept = rng.sample((maze.start, maze.door), 2)
    reach = rng.choice((1, 2, maze.height + maze.width))
    near = [cell for cell in walls.everywhere if cell != kept and distance(cell, moved) <= reach]
    moved = rng.choice(near)
    return _maze(walls, kept, moved) if kept == maze.start else _maze(walls, moved, kept)


def _turned(rng: Random, maze: Maze) -> Maze:
    turned = maze.with_rows(rng.choice(list(symmetries(maze.rows))))
    return turned.reversed() if rng.random() < 0.5 else turned


def _with_steps(rng: Random, maze: Maze, forcing: float) -> Candidate[Maze, Path]:
    """Choose T: next to where the answer changes, or the length of a random path.

    `forcing` is the chance that floor beside that path is then walled off.
    """
    if maze.height * maze.width <= _MOST_CELLS_FOR_LENGTHS and rng.random() < 0.5:
        (lengths,) = oracle.feasible_lengths([maze])
        yes, no = cases.telling_steps(maze, lengths, rng)
        steps = rng.choice([*yes, *lengths[-1:] * 3] if yes and rng.random() < 0.55 else no)
        return Candidate(Maze(maze.rows, steps))
    path = _random_path(rng, maze)
    if not path or rng.random() < 0.1:
        steps = max(len(path) - 1, distance(maze.start, maze.door)) + rng.choice((0, 1, 2, 2))
        return Candidate(Maze(maze.rows, steps))
    share = rng.choice((0.5, 1, 1)) if rng.random() < forcing else 0
    walled = [cell for cell in maze.cells() if cell not in path and rng.random() < share]
    return Candidate(Maze(painted(maze.rows, walled, WALL), len(path) - 1), tuple(path))


def _random_path(rng: Random, maze: Maze) -> list[Cell]:
    """A walk that leans towards the door or away, or keeps straight on. It may have detours.

    It is empty if the door is out of reach.
    """
    lean, inertia, door = rng.choice((-1, 0, 0.3, 2)), rng.choice((0, 0, 5)), maze.door
    path, seen = [maze.start], {maze.start}

    def cost(cell: Cell) -> float:
        (row, col), *_ = path[-2:]
        is_turn = cell[0] != row and cell[1] != col
        return lean * distance(cell, door) + inertia * is_turn + 2 * rng.random()

    while path and path[-1] != door:
        ahead = [cell for cell in maze.neighbours(path[-1]) if cell not in seen]
        if ahead:
            path.append(min(ahead, key=cost))
            seen.add(path[-1])
        else:
            path.pop()
    free = set(maze.cells()).difference(path)
    for _ in range(rng.choice((0, rng.randint(0, len(free) // 2), len(free)))):
        detours = list(_detours(path, free))
        if not detours:
            break
        place, pair = rng.choice(detours)
        path[place:place] = pair
        free.difference_update(pair)
    return path


def _winding_path(rng: Random, maze: Maze) -> Path:
    """A path over most of the floor, in spirals too. In half of them the ends lie deep inside."""

    def hemming(path: Path) -> int:
        return sum(near in path for end in (path[0], path[-1]) for near in maze.neighbours(end))

    paths: list[Path] = [(maze.start,)]
    for _ in range(_TWISTS_PER_CELL * maze.area):
        paths.append(_twisted(rng, maze, paths[-1][:: rng.choice((1, -1))]))
    return max(paths[len(paths) // 2 :], key=hemming) if rng.random() < 0.5 else paths[-1]


def _twisted(rng: Random, maze: Maze, path: Path) -> Path:
    """The end steps to a neighbour. If that is on the path, what follows it is turned round."""
    near = rng.choice(list(maze.neighbours(path[-1])) or path)
    if near not in path:
        return *path, near
    after = path.index(near) + 1
    return *path[:after], *reversed(path[after:])


def _detours(path: list[Cell], free: set[Cell]) -> Iterator[tuple[int, list[Cell]]]:
    """Each pair of free cells that lies beside a step, and the place where it would go in."""
    for place, ((row, col), (next_row, next_col)) in enumerate(pairwise(path), 1):
        for side in 1, -1:
            down, across = side * (next_col - col), side * (next_row - row)
            pair = [(row + down, col + across), (next_row + down, next_col + across)]
            if free.issuperset(pair):
                yield place, pair
