"""The options that say which cases to generate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import click

from tempter.api.cases import generate
from tempter.checking.problems.enumerating import parse_shape
from tempter.cli import campaigns, options
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle
from tempter.puzzles.tiles import TileSet


def _sides(text: str) -> list[int]:
    sides: list[int] = []
    for part in text.split(","):
        ends = [int(end) for end in re.findall(r"\d{1,4}", part)]
        is_range = re.fullmatch(r"\s*\d{1,4}\s*(-\s*\d{1,4}\s*)?", part)
        if not (is_range and 2 <= ends[0] <= ends[-1] <= MAX_SIDE):
            wanted = f"sides from 2 to {MAX_SIDE}, as 4-8 or 4,8,16"
            raise ValueError(f"it takes {wanted}, not {excerpt(text)}")
        sides += range(ends[0], ends[-1] + 1)
    return sides


arguments = options.together(
    click.option("--random", type=options.number, metavar="N", help="Generate N cases."),
    options.seed,
    campaigns.max_side,
    campaigns.exhaustive,
    click.option(
        "--family",
        metavar="NAME",
        help="Cases that grow: open, tight or gaps (maze); deficient or mutilated (board).",
    ),
    click.option(
        "--sizes", type=_sides, metavar="LIST", help="The family's sides, as 4-8 or 4,8,16."
    ),
)


@dataclass(frozen=True)
class Wanted:
    """The options that `arguments` gives."""

    random: int | None
    seed: int | None
    max_side: int | None
    exhaustive: str | None
    family: str | None
    sizes: Sequence[int] | None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.random, self.exhaustive, self.family))) > 1:
            raise InputError("give only one of --random, --exhaustive and --family")
        if self.sizes and not self.family:
            raise InputError("--sizes only means something with --family")

    @property
    def names_a_source(self) -> bool:
        """Whether the user asked for generated cases."""
        return bool(self.random or self.exhaustive or self.family)

    def cases(
        self, kind: str, format_name: str | None, tiles: TileSet | None
    ) -> Iterator[AnyPuzzle]:
        """Generate the cases, after a note of the seed that repeats them."""
        seed = campaigns.chosen_seed(self.seed)
        cases = generate(
            kind,
            random=self.random,
            family=self.family,
            exhaustive=parse_shape(self.exhaustive) if self.exhaustive else None,
            seed=seed,
            max_side=self.max_side,
            sizes=self.sizes,
            format=format_name,
            tiles=tiles,
        )
        if not self.exhaustive:
            campaigns.announce(seed)
        return cases
