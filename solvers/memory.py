"""How much memory a solver may plan to use."""

import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def budget() -> int:
    """Half of the least that the machine, its container and `ulimit` allow, in bytes."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()))
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0) // 2


def shortage(what: str, needed: float) -> str | None:
    """Why something of `needed` bytes will not fit in memory, or None if it will."""
    if needed <= budget():
        return None
    return (
        f"{what} would need about {needed / 2**30:,.1f} GB of memory, "
        f"and {budget() / 2**30:.1f} GB may be used here"
    )
