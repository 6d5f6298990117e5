"""A disk that fills up."""

import resource
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def room_for(size):
    """No file can grow past this many bytes, here or in a process that is started meanwhile."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:  # Python would keep bytecode that is cut short.
            patch.setattr(sys, "dont_write_bytecode", True)
            patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
