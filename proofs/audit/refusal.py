"""How a check says no."""


class Refused(Exception):
    """The evidence does not prove what it claims. The message names the cause."""


class TooLarge(Refused):
    """Checking the evidence would take more memory than an audit may use."""


def require(holds: bool, cause: str) -> None:
    """Not `assert`, which `python -O` would remove."""
    if not holds:
        raise Refused(cause)
