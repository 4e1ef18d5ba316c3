"""The page and the plots of `so101 dataset check`."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from so101_core.html_page import document, paragraph, picture, table
from so101_core.joints import ARM_JOINTS, GRIPPER
from so101_data.check.episode_list import episode_list
from so101_data.check.findings import DatasetFinding, ranges
from so101_data.check.motion import TRACE_POINTS
from so101_data.check.run import CheckResult, JudgedArm
from so101_data.check.variety import LONG_IDLE
from so101_data.reader import Dataset

_SOUND, _NAMED = "tab:blue", "tab:red"
_MOST_PLOTTED = 60  # findings; bounds the rows of the plot, so that it stays legible


def headline(verdict: CheckResult) -> str:
    size = "{episodes} episodes, {frames} frames at {fps:g} Hz, format {format}."
    sources = dict.fromkeys(f"the {finding.source}" for finding in verdict.findings)
    clean = "No findings in what could be checked." if verdict.unchecked else "No findings."
    answer = f"Look at {' and '.join(sources)}." if sources else clean
    return f"{size.format(**verdict.facts)} {answer}"


def page(name: str, verdict: CheckResult, dataset: Dataset, out: Path) -> str:
    """`out` is the folder that the page will be in. It links to the dataset's own videos."""
    parts = [paragraph(headline(verdict))]
    parts += [paragraph(f"Not checked: {text}") for text in verdict.unchecked]
    for title, findings in (("Findings", verdict.findings), ("Advice", verdict.advice)):
        if findings:
            rows = ((f.code, f.source, which(f), f.evidence, f.next_step) for f in findings)
            parts += [
                f"<h2>{title}</h2>",
                table(("Code", "In", "Episodes", "Evidence", "Remedy"), rows),
            ]
    if any(finding.episodes for finding in verdict.findings):
        parts.append(
            picture("Episodes with findings", _png(partial(_episodes_with_findings, verdict), 1))
        )
    for side, arm in verdict.arms.items():
        for title, draw, panels, caption in _PLOTS if arm.motions else ():
            png = _png(partial(draw, verdict, arm), panels)
            parts += [picture(f"{title} ({side})" if side else title, png), paragraph(caption)]
    parts += episode_list(verdict, dataset, out)
    return document(f"Dataset {name}", parts)


def which(finding: DatasetFinding) -> str:
    return ranges(finding.episodes) or "all"


def _png(draw: Callable[[Any], None], panels: int) -> bytes:
    figure, file = Figure(figsize=(11, 3.4), layout="constrained"), io.BytesIO()
    draw(figure.subplots(1, panels, squeeze=False)[0])
    for axes in figure.axes:
        axes.grid(alpha=0.3)
        if axes.get_xlabel() == "episode":
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()


def _colours(verdict: CheckResult, episodes: list[int], *codes: str) -> list[str]:
    named = {e for finding in verdict.findings if finding.code in codes for e in finding.episodes}
    return [_NAMED if episode in named else _SOUND for episode in episodes]


def _episodes_with_findings(verdict: CheckResult, row: Any) -> None:
    for finding in reversed(verdict.findings[:_MOST_PLOTTED]):
        row[0].plot(finding.episodes, [finding.code] * len(finding.episodes), "s", color=_NAMED)
    row[0].set(xlabel="episode", xlim=(-1, verdict.facts["episodes"]))
    row[0].margins(y=0.2)


def _gripper(verdict: CheckResult, arm: JudgedArm, row: Any) -> None:
    motions = arm.motions
    codes = ("gripper_flat", "gripper_stereotyped")
    colours = _colours(verdict, [motion.episode for motion in motions], *codes)
    for side, (axes, title) in enumerate(zip(row, ("state", "action"), strict=True)):
        lines = [
            np.column_stack([np.linspace(0, m.seconds, TRACE_POINTS), m.trace[side, :, GRIPPER]])
            for m in motions
        ]
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=1, alpha=0.5))
        axes.autoscale()
        axes.set(title=title, xlabel="time (s)", ylabel="opening")


def _grasps(verdict: CheckResult, arm: JudgedArm, row: Any) -> None:
    episodes = list(arm.spots)
    colours = _colours(verdict, episodes, "gripper_stereotyped", "coverage_gap")
    x, y, _, pan = np.reshape(list(arm.spots.values()), (-1, 4)).T
    times = list({m.episode: m.grasp.time for m in arm.motions if m.grasp}.values())
    row[0].scatter(y, x, c=colours, s=14)
    row[0].plot(0, 0, "k^")
    row[0].set(title="from above; ▲ is the base", xlabel="y (m)", ylabel="x (m)")
    row[0].axis("equal")
    row[0].invert_xaxis()
    row[1].scatter(pan, times, c=colours, s=14)
    row[1].set(title="when", xlabel="shoulder_pan", ylabel="time (s)")
    row[1].set_ylim(0, max(motion.seconds for motion in arm.motions))


def _joints(verdict: CheckResult, arm: JudgedArm, row: Any) -> None:
    episodes = [motion.episode for motion in arm.motions]
    colours = _colours(verdict, episodes, "calibration_boundary", "mixed_units")
    marks = np.array([(motion.start, motion.low, motion.high) for motion in arm.motions]).T
    for axes, name, (start, low, high) in zip(row, ARM_JOINTS, marks, strict=True):
        axes.vlines(episodes, low, high, colors=colours, alpha=0.25)
        axes.scatter(episodes, start, c=colours, s=8)
        axes.set(title=name, xlabel="episode")


def _times(verdict: CheckResult, arm: JudgedArm, row: Any) -> None:
    episodes = [motion.episode for motion in arm.motions]
    for axes, title, code, values in (
        (row[0], "wait before moving", "idle_start", [m.idle for m in arm.motions]),
        (row[1], "length", "short_episode", [m.seconds for m in arm.motions]),
    ):
        axes.scatter(episodes, values, c=_colours(verdict, episodes, code), s=14)
        axes.set(title=title, xlabel="episode", ylabel="seconds")
        axes.set_ylim(0, 1.1 * max(LONG_IDLE, *values))
    row[0].axhline(LONG_IDLE, color="grey", linestyle="--", linewidth=1)


_PLOTS = (
    ("The gripper", _gripper, 2, "A line to an episode. Red ones have a finding of this kind."),
    ("Grasps", _grasps, 2, "Where and when the gripper first closes. Places assume degrees."),
    ("Joints", _joints, 5, "Each episode's range, and a dot at its start. A step is a boundary."),
    ("Times", _times, 2, "A wait above the dashed line teaches a policy to stand still."),
)
