"""Keeping a server's memory at what it uses, where the allocator is glibc's."""

import ctypes

_LIBC = ctypes.CDLL(None)
_GLIBC = hasattr(_LIBC, "malloc_trim")
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any thread starts.

    Otherwise threads get heaps of their own, whose tops `trim` cannot reach, and a server grows
    to the sum of their peaks. Python's threads take turns, so they seldom wait for the one.
    """
    if _GLIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    if _GLIBC:
        _LIBC.malloc_trim(0)
