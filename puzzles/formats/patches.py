"""Telling tiles apart where several share a label."""

from collections.abc import Mapping, Sequence
from math import gcd

from tempter.puzzles.board import Tiling
from tempter.puzzles.errors import Unclear
from tempter.puzzles.grid import Cell
from tempter.puzzles.tiles import Shape, joined_parts, laid_from, shape_of

Label = int | str
Patch = list[Cell]
"""Cells that show one label and are joined, in reading order."""

_MOST_CELLS_TO_CUT = 48
_MOST_CUTS = 500


def patches_of(cells: list[Cell], shapes: set[Shape]) -> list[Patch]:
    """Return the cells of one label, parted where they do not touch."""
    return [cells] if shape_of(cells) in shapes else joined_parts(cells)


def is_reused(patches: Sequence[Patch], shapes: set[Shape]) -> bool:
    """Return whether one label's patches are several, and each could be whole tiles."""
    return len(patches) > 1 and all(can_cut(patch, shapes) for patch in patches)


def by_orientation(cells: Mapping[Label, list[Cell]], shapes: set[Shape]) -> Tiling | None:
    """Return the tiling, if each label names one way to turn a tile, as UL and LR do."""
    if not 1 < len(cells) <= len(shapes):
        return None
    unused, tiles = set(shapes), []
    for labelled in cells.values():
        shape = next((each for each in unused if _copies(each, labelled)), None)
        if shape is None:
            return None
        unused.remove(shape)
        tiles += _copies(shape, labelled)
    return Tiling(tiles)


def _copies(shape: Shape, cells: Sequence[Cell]) -> list[set[Cell]]:
    """Return the cells as unturned copies of the shape, or nothing if they are not."""
    left, tiles = set(cells), []
    for first in filter(left.__contains__, cells):
        tiles.append(set(laid_from(first, shape)))
        if not tiles[-1] <= left:
            return []
        left -= tiles[-1]
    return tiles


def refuse_merged(patches: Mapping[Label, Sequence[Patch]], shapes: set[Shape]) -> None:
    """Raise Unclear if all that is amiss could be tiles that touch and share a label."""
    odd = [(label, p) for label in patches for p in patches[label] if shape_of(p) not in shapes]
    # One number everywhere is a counter that is stuck. One symbol only says "covered".
    is_meant = len(patches) > 1 or all(isinstance(label, str) for label in patches)
    if odd and is_meant and all(can_cut(patch, shapes) for _, patch in odd):
        label, patch = odd[0]
        raise Unclear(f"tiles that touch share the label {label}, from {patch[0]} on", patch)


def can_cut(patch: Sequence[Cell], shapes: set[Shape]) -> bool:
    """Return whether whole tiles make up the patch. A large or hard one goes by its area."""
    if len(patch) % gcd(*map(len, shapes)):
        return False
    if len(patch) > _MOST_CELLS_TO_CUT:
        return True
    rests = [set(patch)]
    for _ in range(_MOST_CUTS):
        rest = rests.pop()
        if not rest:
            return True
        first = min(rest)
        tiles = (set(laid_from(first, shape)) for shape in shapes)
        rests += (rest - tile for tile in tiles if tile <= rest)
        if not rests:
            return False
    return True
