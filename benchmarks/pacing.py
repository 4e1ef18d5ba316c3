"""Feeds a dataset writer from a 100 Hz loop, and times it. Ours and LeRobot's get the same."""

import os
import time
from collections.abc import Callable

LOOP_HZ, FPS = 100, 30


def feed(
    add: Callable[[int], None], finish: Callable[[], object], frames: int, paced: bool
) -> dict:
    cpu, began = sum(os.times()[:4]), time.monotonic()
    calls, lateness, tick = [], [], 0
    while len(calls) < frames:
        due = began + tick / LOOP_HZ
        if paced:
            time.sleep(max(0.0, due - time.monotonic()))
        lateness.append(time.monotonic() - due)
        if len(calls) * LOOP_HZ <= tick * FPS:
            wall, own = time.monotonic(), time.thread_time()
            add(len(calls))
            calls.append((time.monotonic() - wall, time.thread_time() - own))
        tick += 1
    fed = time.monotonic()
    finish()
    result = {
        "CPU ms a frame": (sum(os.times()[:4]) - cpu) / frames * 1e3,
        "of which the caller's": sum(own for _, own in calls) / frames * 1e3,
    }
    if paced:
        result["longest add, ms"] = max(wall for wall, _ in calls) * 1e3
        result["ticks over 10 ms late"] = sum(late > 1 / LOOP_HZ for late in lateness)
        result["s to finish"] = time.monotonic() - fed
    return result
