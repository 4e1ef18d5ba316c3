"""What this computer offers to heavy arithmetic."""

import ctypes
import os
from pathlib import Path

_TRIM_THRESHOLD, _MOST_MAPPINGS = -1, -4  # glibc's numbers for these settings


def keep_freed_memory() -> None:
    """glibc gives large blocks back at once, and each step of training would fault them in anew."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_MOST_MAPPINGS, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)


def cpu_has(*flags: str) -> bool:
    """Whether Linux lists any of these features, such as avx512_bf16."""
    path = Path("/proc/cpuinfo")
    return path.is_file() and not set(flags).isdisjoint(path.read_text().split())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
