"""The table from above, with where each episode began and was to end."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from so101_core.config import Config
from so101_eval.episode import precise
from so101_eval.summary import outcome, title

_MARKERS = "XsD^vP<>*"
_COLOURS = ("#d55e00", "#cc79a7", "#e69f00", "#000000", "#0072b2")
_PRECISE = {"color": "#74b9a1", "s": 16}
_MISSED = {"facecolor": "none", "edgecolor": "#0072b2", "s": 45}


def draw_map(result: dict[str, Any], config: Config, path: Path) -> None:
    figure = Figure(figsize=(11, 6.7), layout="constrained")
    episodes, summary, table = result["episodes"], result["summary"], config.table
    styles: dict[str, dict[str, Any]] = {
        outcome(episode): _PRECISE if precise(episode) else _MISSED
        for episode in sorted(episodes, key=precise, reverse=True)
        if not episode["failure"]
    }
    for index, failure in enumerate(sorted(summary["failures"])):
        marker, colour = _MARKERS[index % len(_MARKERS)], _COLOURS[index % len(_COLOURS)]
        styles[failure] = {"color": colour, "marker": marker, "s": 60}
    thing, place = ("thing", "destination") if "success" in summary else ("cube", "plate")
    panels = {"cube_start_m": f"Where the {thing} began", "target_m": f"Where the {place} lay"}
    for axes, (key, heading) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        x, y = np.array(table.centre) - table.size / 2
        axes.add_patch(Rectangle((y, x), table.size, table.size, fill=False, color="grey"))
        axes.annotate("base", (0, 0), ha="center", va="center", bbox={"fc": "gold", "ec": "none"})
        for name, style in styles.items():
            spots = np.reshape([e[key] for e in episodes if outcome(e) == name], (-1, 2))
            label = f"{name} ({len(spots)})"
            axes.scatter(spots[:, 1], spots[:, 0], label=label, **style)
        axes.set(title=heading, xlabel="y (m)", ylabel="x (m)", aspect="equal")
        axes.set(
            xlim=(y + table.size + 0.02, y - 0.02), ylim=(min(x, 0) - 0.03, x + table.size + 0.02)
        )
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.suptitle(title(result), parse_math=False)
    figure.savefig(path, dpi=110)
