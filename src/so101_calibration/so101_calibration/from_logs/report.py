"""The page of `so101 characterize --dataset`."""

import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from so101_calibration.from_logs.gaps import KINDS, Comparison
from so101_calibration.identification import report
from so101_core import html_page
from so101_core.joints import ARM_JOINTS
from so101_hardware.dynamics_file import Drive

FILES = (*report.FILES, "typical.png", "worst.png")
GAP_COLUMNS = ("joint", "delayed goals", "nominal twin", "fitted twin")
_COLOURS = {"delay": "#999999", "nominal": "#e69f00", "fitted": "#0072b2"}
_UNITS = {
    "inertia": " (kg m²)",
    "damping": " (N m s/rad)",
    "friction": " (N m)",
    "dead_time": " (s)",
}


def gap_rows(result: dict[str, Any]) -> list[tuple[str, ...]]:
    return [
        (joint, *(f"{gaps[kind]:.2f}" for kind in KINDS))
        for joint, gaps in result["gap_deg"].items()
    ]


def page(result: dict[str, Any], plots: dict[str, bytes]) -> str:
    names = [name for name in Drive.model_fields if name != "backlash"]
    values = [
        (joint, *("not found" if (v := result["dynamics"][joint][n]) is None else v for n in names))
        for joint in ARM_JOINTS
    ]
    parts = [
        *map(html_page.paragraph, result["remarks"]),
        "<h2>Gap on the episodes left out (degrees, RMS)</h2>",
        html_page.table(GAP_COLUMNS, gap_rows(result)),
        "<h2>Fitted values</h2>",
        html_page.table(
            ("joint", *(n.replace("_", " ") + _UNITS.get(n, "") for n in names)), values
        ),
        *(html_page.picture(title, png) for title, png in plots.items()),
    ]
    return html_page.document(f"The arm of {result['dataset']}", parts)


def plots(comparison: Comparison, episodes: list[int]) -> dict[str, tuple[str, bytes]]:
    """A title and a PNG file, for the typical and the worst episode left out."""
    pairs = zip(comparison.paths["fitted"], comparison.logs, strict=True)
    order = np.argsort([np.mean((path - log.angles) ** 2) for path, log in pairs])
    chosen = {"typical": order[(len(order) - 1) // 2], "worst": order[-1]}
    return {
        name: (f"The {name} episode left out: {episodes[at]}", _plot(comparison, int(at)))
        for name, at in chosen.items()
    }


def _plot(comparison: Comparison, at: int) -> bytes:
    log, figure = comparison.logs[at], Figure(figsize=(11, 9), layout="constrained")
    times, grid = np.arange(len(log.goals)) * log.period, figure.subplots(5, 2, sharex=True)
    for joint, (angles, misses) in enumerate(grid):
        angles.plot(times, np.degrees(log.goals[:, joint]), ":", color="grey", label="goal")
        angles.plot(times, np.degrees(log.angles[:, joint]), color="black", label="the real arm")
        for kind, label in KINDS.items():
            miss = np.degrees(comparison.paths[kind][at] - log.angles)[:, joint]
            misses.plot(times, miss, color=_COLOURS[kind], linewidth=0.9, label=label)
        angles.set(ylabel=f"{ARM_JOINTS[joint]} (deg)")
        misses.set(ylabel="less the real arm (deg)")
        misses.grid(alpha=0.3)
    for axes in grid[-1]:
        axes.set(xlabel="time (s)")
    for axes in grid[0]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, fontsize=8)
    figure.savefig(file := io.BytesIO(), format="png", dpi=100)
    return file.getvalue()
