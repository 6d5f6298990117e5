"""Algorithm X, compiled: the search of `dlx.py`, node for node, on sets of bits.

One bit for each option says whether it is *live*: whether it fits beside those chosen. An item
keeps its options as *chunks*, each the number of a 64-bit word and a mask, and has no chunk for a
word that holds none of them. So memory grows only with the size of the cover, and one `&` counts or
hides up to 64 options. With the options AB, BC and C, from the lowest bit up:

    live 111;  A's mask 001, B's 011, C's 110;  choosing AB leaves 111 & ~001 & ~011 = 100

The invariant is that an option is live exactly when all its items have room, and it has not been
tried on the way here. An item is filled at most once on the way down, so each chunk can save the
word that it changes, and going back up in reverse order restores them all. All state is in arrays,
so the search can pause and go on.

The uncovered items are a list with Knuth's dancing links. The reversible sparse sets of bits are
after Demeulenaere and others, "Compact-Table" (2016).
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempter.models.cover import ExactCover
from tempter.solvers.compiling import compiled_for, helper
from tempter.solvers.interface import Deadline

Numbers = NDArray[np.int64]
Indices = NDArray[np.uint32]
"""Without a sign, so that compiled code need not allow for indices that count from the end."""

_BITS = 64
_NO_OPTION = -1
_WORK_BETWEEN_PAUSES = 1 << 22
"""In chunks looked at: a few milliseconds."""


class _CoverState(NamedTuple):
    # Option n has the items from items[first_item[n]] up to the next option's, and so with chunks.
    first_item: Indices
    items: Indices
    first_chunk: Indices
    word: Indices
    mask: Numbers
    saved: Numbers
    live: Numbers
    room: Numbers
    # A ring of the uncovered primary items. Its last node is its head, and stands for no item.
    after: Indices
    before: Indices
    # For each level of the search: its item, how many choices that has left, and the option taken.
    item_at: Numbers
    choices_at: Numbers
    option_at: Numbers
    tried_before: Numbers
    """For an option, the one that its level tried before it."""


class CompiledX:
    """One search of one cover. `nodes` is the number of options that it has tried."""

    def __init__(self, cover: ExactCover) -> None:
        self._state = _initial_state(cover)
        self._depth = 0
        self.nodes = 0

    def covers(self, deadline: Deadline) -> Iterator[list[int]]:
        """Yield each solution, as the indices of its options."""
        while self._depth >= 0:
            if self._go_on(deadline, pause_at_solution=True):
                yield self._state.option_at[: self._depth + 1].tolist()

    def count(self, deadline: Deadline) -> int:
        """Count the solutions. None of them is built."""
        total = 0
        while self._depth >= 0:
            total += self._go_on(deadline, pause_at_solution=False)
        return total

    def _go_on(self, deadline: Deadline, pause_at_solution: bool) -> int:
        deadline.check()
        self._depth, solutions, nodes = _search(self._state, self._depth, pause_at_solution)
        self.nodes += nodes
        return solutions


def _initial_state(cover: ExactCover) -> _CoverState:
    holders = cover.holders()
    number = {item: index for index, item in enumerate(holders)}
    chunks = [_chunks(options) for options in holders.values()]
    masks = np.fromiter(chain.from_iterable(map(dict.values, chunks)), np.uint64).view(np.int64)
    levels = len(cover.options) + 1
    ring = np.arange(len(cover.primary) + 1, dtype=np.uint32)
    return _CoverState(
        first_item=_indices(accumulate(map(len, cover.options), initial=0)),
        items=_indices(number[item] for option in cover.options for item in option),
        first_chunk=_indices(accumulate(map(len, chunks), initial=0)),
        word=_indices(chain.from_iterable(chunks)),
        mask=masks,
        saved=np.zeros_like(masks),
        live=np.full(len(cover.options) // _BITS + 1, ~0, np.int64),
        room=np.fromiter(map(cover.capacity, holders), np.int64),
        after=np.roll(ring, -1),
        before=np.roll(ring, 1),
        item_at=np.zeros(levels, np.int64),
        choices_at=np.zeros(levels, np.int64),
        option_at=np.full(levels, _NO_OPTION, np.int64),
        tried_before=np.zeros(levels, np.int64),
    )


def _chunks(options: list[int]) -> dict[int, int]:
    masks: dict[int, int] = {}
    for option in options:
        word, bit = divmod(option, _BITS)
        masks[word] = masks.get(word, 0) | 1 << bit
    return masks


def _indices(numbers: Iterable[int]) -> Indices:
    return np.fromiter(numbers, np.uint32)


@helper
def _ones(bits: int) -> int:
    """Count the ones. The compiler knows this loop, and makes one instruction of it."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@helper
def _scarcest_item(state: _CoverState) -> tuple[int, int, int]:
    """Return the first item with at most one choice, or else the fewest; its choices; the work."""
    head = len(state.after) - 1
    scarcest, fewest, work = head, len(state.first_item) + 1, 1
    item = state.after[head]
    while item != head and fewest > 1:
        choices = 1 - state.room[item]
        for chunk in range(state.first_chunk[item], state.first_chunk[item + 1]):
            choices += _ones(state.live[state.word[chunk]] & state.mask[chunk])
            work += 1
            if choices >= fewest:
                break
        if choices < fewest:
            scarcest, fewest = item, choices
        item = state.after[item]
    return scarcest, fewest, work


@helper
def _hide_first_option(state: _CoverState, item: int) -> int:
    """Hide the item's first live option, and return it."""
    for chunk in range(state.first_chunk[item], state.first_chunk[item + 1]):
        word = state.word[chunk]
        bits = state.live[word] & state.mask[chunk]
        if bits:
            state.live[word] ^= bits & -bits
            return int(word * _BITS + _ones(~bits & (bits - 1)))  # The zeros below the lowest one.
    return _NO_OPTION


@helper
def _unhide_tried(state: _CoverState, option: int) -> None:
    """Make the option live again, and all that its level tried before it."""
    while option != _NO_OPTION:
        state.live[option // _BITS] |= 1 << option % _BITS
        option = state.tried_before[option]


@helper
def _take(state: _CoverState, option: int) -> None:
    for place in range(state.first_item[option], state.first_item[option + 1]):
        item = state.items[place]
        state.room[item] -= 1
        if state.room[item] == 0:
            for chunk in range(state.first_chunk[item], state.first_chunk[item + 1]):
                state.saved[chunk] = state.live[state.word[chunk]]
                state.live[state.word[chunk]] &= ~state.mask[chunk]
            if item < len(state.after) - 1:
                state.after[state.before[item]] = state.after[item]
                state.before[state.after[item]] = state.before[item]


@helper
def _put_back(state: _CoverState, option: int) -> None:
    for place in range(state.first_item[option + 1] - 1, state.first_item[option] - 1, -1):
        item = state.items[place]
        if state.room[item] == 0:
            for chunk in range(state.first_chunk[item], state.first_chunk[item + 1]):
                state.live[state.word[chunk]] = state.saved[chunk]
            if item < len(state.after) - 1:
                state.after[state.before[item]] = item
                state.before[state.after[item]] = item
        state.room[item] += 1


@compiled_for(_initial_state(ExactCover([], [])), 0, False)
def _search(state: _CoverState, depth: int, pause_at_solution: bool) -> tuple[int, int, int]:
    """Search for a while. Return the level to go on from, or -1, and the solutions and nodes."""
    head = len(state.after) - 1
    solutions = nodes = work = 0
    while depth >= 0 and work < _WORK_BETWEEN_PAUSES:
        previous = state.option_at[depth]
        if previous != _NO_OPTION:
            _put_back(state, previous)
        elif state.after[head] != head:
            state.item_at[depth], state.choices_at[depth], scanned = _scarcest_item(state)
            work += scanned
        else:
            solutions += 1
            depth -= 1
            if pause_at_solution:
                break
            continue
        if state.choices_at[depth] <= 0:
            _unhide_tried(state, previous)
            state.option_at[depth] = _NO_OPTION
            depth -= 1
        else:
            option = _hide_first_option(state, state.item_at[depth])
            state.option_at[depth], state.tried_before[option] = option, previous
            state.choices_at[depth] -= 1
            _take(state, option)
            nodes += 1
            work += 1
            depth += 1
    return depth, solutions, nodes
