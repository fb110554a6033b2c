"""Giving freed memory back to the system."""

import ctypes

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def trim() -> None:
    """glibc keeps what each thread has freed, so a server would grow to the sum of their peaks."""
    if _trim:
        _trim(0)
