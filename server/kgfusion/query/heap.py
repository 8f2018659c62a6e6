"""Keeps a long-running process's memory level."""

import ctypes
import os
import platform

_M_ARENA_MAX = -8
# By default glibc makes eight heaps a core. Calls move from thread to thread, so each heap would creep up to
# what the largest call needs. Python runs one thread at a time, and has little use for more than this.
HEAPS = 2


def share_heaps() -> None:
    """Takes effect only before the threads have started."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, HEAPS)
