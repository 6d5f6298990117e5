"""Compiles hot loops with numba: at import, which no time limit counts, and only once."""

import sys
from collections.abc import Callable
from functools import cache
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def compiled(signature: str) -> Callable[[F], F]:
    """Compile a function for these argument types, or load it from an earlier run."""
    return lambda function: _kernel(function, signature, allocates=True)


def compiled_for(*examples: object) -> Callable[[F], F]:
    """Compile a function for arguments like these, such as a named tuple of arrays.

    The function can make no array. That spares it counting references, which it would do for each
    array of the tuple in each call of a helper.
    """
    return lambda function: _kernel(function, tuple(map(numba.typeof, examples)), allocates=False)


def _kernel(function: F, signature: str | tuple[numba.types.Type, ...], allocates: bool) -> F:
    with event.install_listener("numba:compile", _Announcer()):
        try:
            kernel = numba.njit(function, cache=True, _nrt=allocates)
            try:
                kernel.compile(signature)
            except (EOFError, UnpicklingError):  # A cache file was cut short, as by a power cut.
                kernel.recompile()  # This only empties the cache, since nothing is compiled yet.
                kernel.compile(signature)
        except (RuntimeError, OSError):  # There is no folder for the cache, or no room in it.
            kernel = numba.njit(function, _nrt=allocates)
            kernel.compile(signature)
    kernel.disable_compile()
    return cast(F, kernel)


def helper(function: F) -> F:
    """Let compiled functions call this one. It is compiled, and cached, as part of them."""
    return cast(F, numba.njit(function, no_cpython_wrapper=True, no_cfunc_wrapper=True))


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


@cache
def _announce() -> None:
    print("tempter: compiling the fast solvers, which takes a few seconds", file=sys.stderr)
