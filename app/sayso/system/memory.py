"""Giving freed memory back to the system, which glibc hardly does by itself."""

import ctypes
import sys

TRIM_SECONDS = 20

_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_LARGE_BYTES = 2**19

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None


def keep_heap_small() -> None:
    """Use one heap for all threads, and keep large blocks out of it. Call it before any starts."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        _glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)


def trim_heap() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
