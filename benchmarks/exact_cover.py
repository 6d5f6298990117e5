"""Counting exact covers with the compiled Algorithm X, beside xcover on the same cover."""

from importlib.util import find_spec

from benchmarks._measure import ROOT, TEMPTER, PeerMissing, check, process, report, timed
from tempter import Board, Limits, TileSet
from tempter.models import ExactCover
from tempter.models.board import placements
from tempter.solvers.engines.compiled_x import CompiledX
from tests.covers import queens
from tests.published import PENTOMINO_TILINGS, QUEENS


def run() -> None:
    tilings, classes = PENTOMINO_TILINGS[6, 10]
    _whole_process("dlx", tilings)
    _whole_process("frontier", tilings)
    _whole_process("frontier", classes, "--up-to-symmetry")

    if not find_spec("xcover"):
        raise PeerMissing("it needs xcover, from the extra `dev`")
    _xcover(queens(4))  # It compiles on its first call.
    board = Board.rectangle(6, 10, tiles=TileSet.named("pentominoes", copies=1))
    _beside_xcover("6×10 pentominoes", placements.encode(board).problem, tilings, least=3)
    _beside_xcover("twelve queens", queens(12), QUEENS[12], least=1)


def _whole_process(solver: str, expected: int, *flags: str) -> None:
    command = [*TEMPTER, "count", "board", ROOT / "examples" / "6x10.in", *flags]
    command += ["--tiles", "pentominoes", "--copies", "1", "--solver", solver]
    finished = min((process(command) for _ in range(2)), key=lambda each: each.seconds)
    check(int(finished.output) == expected, f"the pentominoes, by {solver}")
    what = " ".join(["6×10 pentominoes, the whole process:", solver, *flags])
    report(what, finished.seconds, "s", most=5)


def _beside_xcover(name: str, cover: ExactCover, expected: int, least: float) -> None:
    counted, ours = timed(lambda: CompiledX(cover).count(Limits().start()), repeats=2)
    listed, theirs = timed(lambda: _xcover(cover), repeats=2)
    check(counted == listed == expected, name)
    report(f"{name}, xcover", theirs, "s")
    report(f"{name}, dlx", ours, "s")
    report(f"{name}: faster than xcover", theirs / ours, "×", least=least)


def _xcover(cover: ExactCover) -> int:
    from xcover import covers

    name = {item: f"i{index}" for index, item in enumerate(cover.holders())}
    options = [[name[item] for item in option] for option in cover.options]
    primary, secondary = ([name[item] for item in own] for own in (cover.primary, cover.secondary))
    return sum(1 for _ in covers(options, primary=primary, secondary=secondary))
