"""What makes two runs the same campaign, as a journal stores it.

Journals of every release must resume, so a key keeps its name and its meaning. A new option adds
its key only when it is used. The journal itself adds the digests of the user's code.
"""

from collections.abc import Mapping, Sequence

from tempter.puzzles.tiles import TileSet

Identity = dict[str, object]
Layout = tuple[str | None, str | None]
"""The format's name and the input's template, where the user gave them."""


def of_crosscheck(
    command: Sequence[str],
    solvers: Sequence[str],
    layout: Layout,
    tiles: TileSet | None,
    up_to_symmetry: bool,
    seconds: float | None,
    cases: Mapping[str, object],
) -> Identity:
    """Return that of solvers. They are as given, since a release may add to the default."""
    return {
        "command": " ".join(command),
        "solvers": solvers,
        "format": layout,
        **_of_tiles(tiles),
        **({"up to symmetry": True} if up_to_symmetry else {}),
        "time limit": seconds,
        **cases,
    }


def of_check(
    kind: str,
    programs: Sequence[str],
    layout: Layout,
    feed: str | None,
    tiles: TileSet | None,
    limits: tuple[float | None, float | None],
    exhaustive: str | None,
    search: tuple[int, float, int | None, bool],
) -> Identity:
    """Return that of programs. `search` is the seed, budget, side and whether to sanitize."""
    return {
        "command": f"check {kind}",
        "programs": programs,
        "format": layout,
        **({"feed": feed} if feed else {}),
        **_of_tiles(tiles),
        "limits": limits,
        "exhaustive": exhaustive,
        "search": () if exhaustive else search,
    }


def _of_tiles(tiles: TileSet | None) -> Identity:
    if tiles is None:
        return {"tiles": None}
    copies = {"copies": [piece.copies for piece in tiles.pieces]} if tiles.is_limited else {}
    return {"tiles": tiles.shapes, **copies, **tiles.options}
