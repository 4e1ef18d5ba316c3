"""The log of a run, its summary and its plot."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from so101_core.files import replacing, write_whole
from so101_core.joints import JOINTS
from so101_core.limits import LimitLog
from so101_core.results import Results

FORMAT, VERSION = "so101-policy-run", 1
RESULTS = Results(("run.json", "run.png", "run-*.mp4"))


class Tick(NamedTuple):
    time: float
    late_s: float
    observation_age_s: float
    """Of the oldest picture behind the newest prediction in use."""
    state: list[float]
    action: list[float]


class ChunkArrival(NamedTuple):
    time: float
    inference_s: float
    jump: float
    """The most by which this chunk changed an arm joint's next goal."""


@dataclass
class Trace:
    task: str = ""
    ticks: list[Tick] = field(default_factory=list)
    arrivals: list[ChunkArrival] = field(default_factory=list)
    missed_ticks: int = 0
    held_ticks: int = 0
    limits: LimitLog = field(default_factory=LimitLog)

    def summary(self) -> dict[str, float]:
        def median_ms(seconds: list[float]) -> float:
            return round(1e3 * float(np.median(seconds or [0])), 1)

        return {
            "ticks": len(self.ticks),
            "missed_ticks": self.missed_ticks,
            "held_ticks": self.held_ticks,
            "inferences": len(self.arrivals),
            "median_inference_ms": median_ms([a.inference_s for a in self.arrivals]),
            "median_observation_age_ms": median_ms([t.observation_age_s for t in self.ticks]),
            "largest_jump": round(max((a.jump for a in self.arrivals), default=0.0), 2),
        }

    def figures(self) -> dict[str, Any]:
        """What `run --json` and run.json say of a run."""
        return self.summary() | {"limited_s": self.limits.seconds()}

    def save(self, folder: Path) -> None:
        content = {"format": FORMAT, "version": VERSION, "task": self.task, **self.figures()}
        content["log"] = {
            "ticks": [tick._asdict() for tick in self.ticks],
            "chunks": [arrival._asdict() for arrival in self.arrivals],
        }
        write_whole(folder / "run.json", json.dumps(content))
        self._plot(folder / "run.png")

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, 9), layout="constrained")
        joints, ages, inferences, jumps = figure.subplots(
            4, sharex=True, height_ratios=[3, 1, 1, 1]
        )
        times = [tick.time for tick in self.ticks]
        for index, name in enumerate(JOINTS):
            joints.plot(times, [t.action[index] for t in self.ticks], f"C{index}", label=name)
            joints.plot(times, [t.state[index] for t in self.ticks], f"C{index}:")
        joints.set(ylabel="goal; dotted: position")
        figure.legend(loc="outside upper center", ncols=6, frameon=False, fontsize=9)
        ages.plot(times, [1e3 * tick.observation_age_s for tick in self.ticks])
        times = [arrival.time for arrival in self.arrivals]
        inferences.plot(times, [1e3 * arrival.inference_s for arrival in self.arrivals], ".")
        jumps.plot(times, [arrival.jump for arrival in self.arrivals], ".")
        ages.set(ylabel="observation age (ms)", ylim=(0, None))
        inferences.set(ylabel="inference (ms)", ylim=(0, None))
        jumps.set(xlabel="seconds", ylabel="jump at a new chunk", ylim=(0, None))
        with replacing(path) as draft:
            figure.savefig(draft, dpi=100)
