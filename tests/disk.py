"""A disk that fills up."""

import resource
from contextlib import contextmanager


@contextmanager
def room_for(size):
    """No file can grow past this many bytes, here or in a process that is started meanwhile."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
