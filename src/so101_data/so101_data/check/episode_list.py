"""The part of the check's report that shows each episode: its videos beside its joints."""

import base64
import os
from collections import defaultdict
from html import escape
from pathlib import Path
from urllib.parse import quote

import numpy as np

from so101_core.html_page import paragraph
from so101_core.joints import JOINTS
from so101_data.check.findings import DatasetFinding
from so101_data.check.motion import TRACE_POINTS, EpisodeMotion
from so101_data.check.run import CheckResult
from so101_data.metadata import Episode
from so101_data.reader import Dataset

_COLOURS = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b")
_STEP = 3  # pixels between two points of a trace
_HEIGHT = 170  # pixels of a plot
_MARGIN = 34  # pixels for its scale
_ROUND = 50  # degrees between the lines of that scale


def episode_list(verdict: CheckResult, dataset: Dataset, out: Path) -> list[str]:
    """Worst first: by the number of findings, then by the gravest, then by the advice."""
    faults, hints = _codes(verdict.findings), _codes(verdict.advice)
    order = [finding.code for finding in verdict.findings]

    def gravity(episode: Episode) -> tuple[int, int, int]:
        codes = faults[episode.index]
        return -len(codes), min(map(order.index, codes), default=0), -len(hints[episode.index])

    motions = {name: {m.episode: m for m in arm.motions} for name, arm in verdict.arms.items()}
    pairs = zip(JOINTS, _COLOURS, strict=True)
    parts = [
        "<h2>Episodes, worst first</h2>",
        paragraph("A solid line is the state, and a dotted one the action."),
        " ".join(f'<b style="color:{colour}">{joint}</b>' for joint, colour in pairs),
    ]
    for episode in sorted(dataset.episodes, key=gravity):
        index = episode.index
        codes = [*faults[index], *(f"advice: {code}" for code in hints[index])]
        title = f"Episode {index}: {', '.join(codes) or 'no finding'}"
        shown = [_camera(verdict, dataset, episode, camera, out) for camera in dataset.cameras]
        shown += [_plot(name, own[index]) for name, own in motions.items() if index in own]
        parts.append(
            f'<section id="episode-{index}"><h3>{escape(title)}</h3>'
            f"{paragraph('; '.join(episode.tasks))}<div>{''.join(shown)}</div></section>"
        )
    return parts


def _codes(findings: list[DatasetFinding]) -> defaultdict[int, dict[str, None]]:
    codes: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for finding in (each for each in findings if each.code != "units_unknown"):
        for episode in finding.episodes:
            codes[episode][finding.code] = None
    return codes


def _camera(
    verdict: CheckResult, dataset: Dataset, episode: Episode, camera: str, out: Path
) -> str:
    if (jpeg := verdict.posters.get((episode.index, camera))) is None:
        return ""
    poster = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    shown = f'<img alt="" width="240" src="{poster}">'
    if clip := episode.clips.get(camera):
        link = quote(os.fsencode(os.path.relpath(dataset.folder.path(clip.file), out.resolve())))
        times = f"{clip.start:.3f},{clip.start + episode.length / dataset.info.fps:.3f}"
        shown = (
            f'<video controls preload="none" width="240" poster="{poster}" '
            f'src="./{link}#t={times}"></video>'
        )
    return f"<figure>{shown}<figcaption>{escape(camera.rpartition('.')[2])}</figcaption></figure>"


def _plot(arm: str, motion: EpisodeMotion) -> str:
    """As SVG, which takes a hundredth of Matplotlib's time."""
    values = motion.trace.clip(-400, 400)
    low, high = float(values.min()) - 8, float(values.max()) + 8
    right, scale = _MARGIN + _STEP * (TRACE_POINTS - 1), _HEIGHT / (high - low)
    marks = []
    for level in range(_ROUND * int(np.ceil(low / _ROUND)), int(high), _ROUND):
        y = round((high - level) * scale)
        marks.append(f'<path d="M{_MARGIN} {y}H{right}" stroke="#ddd"/>')
        marks.append(f'<text x="{_MARGIN - 3}" y="{y + 4}" text-anchor="end">{level}</text>')
    for joints, dashes in zip(values, ("none", "2 3"), strict=True):
        for series, colour in zip(joints.T, _COLOURS, strict=True):
            ys = np.rint((high - series) * scale).astype(int)
            steps = "".join(f"l{_STEP} {change}" for change in np.diff(ys).tolist())
            style = f'fill="none" stroke="{colour}" stroke-dasharray="{dashes}"'
            marks.append(f'<path d="M{_MARGIN} {ys[0]}{steps}" {style}/>')
    return (
        f'<figure><svg width="{right + 2}" height="{_HEIGHT}" font-size="11">{"".join(marks)}</svg>'
        f"<figcaption>{escape(arm)} joints, over {motion.seconds:.1f} s</figcaption></figure>"
    )
