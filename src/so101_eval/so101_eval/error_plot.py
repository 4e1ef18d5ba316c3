"""How far from the plate's centre the cubes of an evaluation were placed."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from so101_eval.episode import PRECISE_MM
from so101_sim.judge import SUCCESS_MM


def draw_errors(result: dict[str, Any], path: Path) -> None:
    episodes = result["episodes"]
    errors = np.sort([episode["error_mm"] for episode in episodes if episode["placed"]])
    edge = 1.2 * (PRECISE_MM if errors.max(initial=0) <= PRECISE_MM else SUCCESS_MM)
    shown = errors[errors <= edge]
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    counts, shares = figure.subplots(1, 2)
    counts.hist(shown, np.linspace(0, edge, 25).tolist(), color="#74b9a1", edgecolor="white")
    counts.set(ylabel="episodes", title="Placed cubes", ylim=(0, None if len(shown) else 1))
    counts.locator_params(axis="y", integer=True)
    within = 100 * np.append(np.arange(len(shown) + 1), len(shown)) / len(episodes)
    shares.step([0, *shown, edge], within, where="post", color="#0072b2")
    shares.set(ylabel="% of all episodes", title="Placed with at most this error", ylim=(0, 102))
    for axes in (counts, shares):
        axes.set(xlabel="error (mm)", xlim=(0, edge))
        for limit in (PRECISE_MM, SUCCESS_MM):
            axes.axvline(limit, color="grey", linestyle=":")
    figure.suptitle(
        f"Of {len(episodes)} episodes, {len(episodes) - len(errors)} placed no cube, and "
        f"{len(errors) - len(shown)} placed it beyond {edge:.0f} mm"
    )
    figure.savefig(path, dpi=110)
