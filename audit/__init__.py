"""Certificates and their audit: all the code that has to be trusted.

It imports only the standard library and `puzzles`. Solvers may ask it to check what they find.
"""


class Refused(Exception):
    """The evidence does not prove what it claims. The message names the cause."""


class TooLarge(Refused):
    """Checking the evidence would take more memory or time than an audit may use."""


def require(holds: bool, cause: str) -> None:
    """Raise Refused unless a condition holds. An `assert` would be removed by `python -O`."""
    if not holds:
        raise Refused(cause)
