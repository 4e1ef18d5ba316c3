"""Rates, their intervals, and medians of an evaluation."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest

from so101_bringup.evaluation.episode import SUCCESS_MM, Setup
from so101_bringup.graph_options import CHOICES

FORMAT_VERSION = 1

Episode = dict[str, Any]
_RESAMPLES = 4000


def _within(limit: float) -> Callable[[Episode], bool]:
    return lambda episode: episode["placed"] and episode["error_mm"] <= limit


_RATES: dict[str, tuple[str, Callable[[Episode], bool]]] = {
    "lifted": ("lifted", lambda episode: episode["lifted"]),
    "success_40mm": ("success at 40 mm", _within(SUCCESS_MM)),
    "success_10mm": ("success at 10 mm", _within(10.0)),
    "false_success": ("false success", lambda e: e["reported_success"] and bool(e["failure"])),
}
_MEDIANS = {
    "median_error_mm": ("median error when placed", "mm"),
    "median_duration_s": ("median arm time", "s"),
    "median_wall_s": ("median wall time", "s"),
}


def interval(hits: Sequence[bool], rigs: Sequence[int]) -> tuple[float, float]:
    """95 %, from resampling whole rigs.

    That alone gives no width when every rig scores alike, so it is never narrower than Wilson's.
    """
    _, rig = np.unique(rigs, return_inverse=True)
    counts, sizes = np.bincount(rig, weights=np.array(hits, dtype=float)), np.bincount(rig)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    low, high = np.percentile([counts[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5])
    wilson = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return round(float(min(low, wilson.low)), 4), round(float(max(high, wilson.high)), 4)


def results(setup: Setup, episodes: list[Episode]) -> dict[str, Any]:
    summary: dict[str, Any] = {"episodes": len(episodes)}
    for key, (_, counts) in _RATES.items():
        hits = [bool(counts(episode)) for episode in episodes]
        bounds = interval(hits, [episode["rig_seed"] for episode in episodes])
        summary[key] = {"count": sum(hits), "rate": sum(hits) / len(hits), "interval": bounds}
    for key in _MEDIANS:
        among = [e for e in episodes if e["placed"] or key != "median_error_mm"]
        values = [episode[key.removeprefix("median_")] for episode in among]
        summary[key] = round(float(np.median(values)), 2) if values else None
    summary["failures"] = dict(Counter(e["failure"] for e in episodes if e["failure"]))
    request = {key: getattr(setup, key) for key in ("controller", "profile", "via", "rig_seed")}
    request |= {"disturb": setup.disturb, "day_later": setup.day_later}
    request["mjcf"] = setup.mjcf and str(setup.mjcf)
    request |= {key: getattr(setup.parts, key) for key in CHOICES}
    return {"version": FORMAT_VERSION, **request, "summary": summary, "episodes": episodes}


def rows(summary: dict[str, Any]) -> list[tuple[str, str, str]]:
    table = []
    for key, (name, _) in _RATES.items():
        rate = summary[key]
        result = f"{rate['count']} of {summary['episodes']} ({100 * rate['rate']:.1f} %)"
        table.append(
            (name, result, "{:.1f} to {:.1f} %".format(*np.multiply(100, rate["interval"])))
        )
    for key, (name, unit) in _MEDIANS.items():
        table.append((name, "none" if summary[key] is None else f"{summary[key]:.1f} {unit}", ""))
    return table
