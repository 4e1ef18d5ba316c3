"""What this computer offers to heavy arithmetic, and how it is shared."""

import ctypes
import importlib
import os
import platform
import struct
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_TRIM_THRESHOLD = -1  # glibc's M_TRIM_THRESHOLD
_MOST_MAPPINGS = -4  # glibc's M_MMAP_MAX
_NICENESS = 8  # Linux then gives it a sixth of a control loop's share of a core
_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}  # Linux's numbers; older C libraries lack the call
_KEEP_POLICY = 0x08  # SCHED_FLAG_KEEP_POLICY
_SLICE = 500_000  # ns; a sixth of the usual one
_TRIES = 10  # enough for each of a graph's nodes to have its turn
_RETRY_AFTER = 0.11  # s; Linux allows ten such changes a second


def keep_freed_memory() -> None:
    """glibc gives large blocks back at once, and each step of training would fault them in anew."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_MOST_MAPPINGS, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)


def give_way(but_this_thread: bool = False) -> None:
    """Lower this process's priority, so that on a busy computer the control loops come first."""
    if sys.platform != "linux":
        return
    for thread in Path("/proc/self/task").glob("*"):  # Each has its own.
        if but_this_thread and int(thread.name) == threading.get_native_id():
            continue
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, int(thread.name), _NICENESS)
    # Linux may share the CPU out among sessions first. A shell's session is not ours to change.
    for _ in range(_TRIES if os.getsid(0) == os.getpid() else 0):
        try:
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
        except BlockingIOError:
            time.sleep(_RETRY_AFTER)
            continue
        except OSError:
            pass
        return


def keep_time() -> None:
    """Ask for short time slices, with which Linux 6.12 and later run a task as soon as it wakes.

    That takes no privilege, and gives no larger share of the CPU. Earlier kernels ignore it.
    """
    if sys.platform != "linux":
        return
    if (call := _SCHED_SETATTR.get(platform.machine())) is None:
        return
    for thread in Path("/proc/self/task").glob("*"):  # Later ones inherit it.
        # struct sched_attr: size, policy, flags, nice, priority, runtime, deadline and period.
        attributes = struct.pack("IIQiIQQQ", 48, 0, _KEEP_POLICY, os.nice(0), 0, _SLICE, 0, 0)
        ctypes.CDLL(None).syscall(call, int(thread.name), attributes, 0)


def load_scipy() -> None:
    """Planning imports SciPy at its first use, since an idle node is 40 MB smaller without it.

    That takes half a second, so whatever is about to keep time calls this first.
    """
    for part in ("interpolate", "optimize", "spatial.transform"):
        importlib.import_module(f"scipy.{part}")


def cpu_has(*flags: str) -> bool:
    """Whether Linux lists any of these features, such as avx512_bf16."""
    path = Path("/proc/cpuinfo")
    return path.is_file() and not set(flags).isdisjoint(path.read_text().split())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
