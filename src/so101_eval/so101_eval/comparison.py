"""Several policies on the same scenes: their rates, and whether the differences are real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import quote

from scipy.stats import binomtest

from so101_core.html_page import document, paragraph, table
from so101_eval.summary import interval

COLUMNS = ("policy", "successes", "95 % interval", "unjudged", "against the best")
_CHANCE = 0.05  # the usual level, under which a difference is taken for real


@dataclass(frozen=True)
class Trial:
    success: bool | None
    """None if nobody could tell."""
    text: str
    link: str = ""
    """A page or a video of it, relative to the report."""


Trials = Mapping[str, Mapping[int, Trial]]
"""By policy and scene."""


def standings(trials: Trials, rigs: Mapping[int, int] | None = None) -> list[dict[str, Any]]:
    """Best first. Each other one has McNemar's exact test against it, on the scenes of both."""
    judged = {
        name: {scene: each.success for scene, each in own.items() if each.success is not None}
        for name, own in trials.items()
    }
    order = sorted(judged, key=lambda n: -sum(judged[n].values()) / max(len(judged[n]), 1))
    best, rows = judged[order[0]], []
    for name in order:
        own = judged[name]
        differing = [own[scene] for scene in own.keys() & best.keys() if own[scene] != best[scene]]
        on_rigs = [(rigs or {}).get(scene, 0) for scene in own]
        rows.append(
            {
                "policy": name,
                "count": sum(own.values()),
                "of": len(own),
                "interval": interval([*own.values()], on_rigs) if own else (0.0, 1.0),
                "unjudged": len(trials[name]) - len(own),
                "won": sum(differing),
                "lost": len(differing) - sum(differing),
                "p": float(binomtest(sum(differing), len(differing)).pvalue) if differing else 1.0,
            }
        )
    return rows


def rows(ranked: Sequence[Mapping[str, Any]]) -> list[tuple[object, ...]]:
    def against(row: Mapping[str, Any]) -> str:
        meaning = "worse" if row["p"] < _CHANCE else "may be chance"
        return f"won {row['won']} scenes and lost {row['lost']}: {meaning} (p = {row['p']:.2g})"

    return [
        (
            row["policy"],
            f"{row['count']} of {row['of']}",
            "{:.0%} to {:.0%}".format(*row["interval"]),
            row["unjudged"],
            against(row) if place else "",
        )
        for place, row in enumerate(ranked)
    ]


def page(title: str, ranked: Sequence[Mapping[str, Any]], trials: Trials) -> str:
    def cell(trial: Trial | None) -> str:
        if trial is None:
            return "<td></td>"
        word = {True: "success", False: "failure", None: "unjudged"}[trial.success]
        shown = f'<a href="./{quote(trial.link)}">{word}</a>' if trial.link else word
        return f"<td><b>{shown}</b> {escape(trial.text)}</td>"

    scenes = sorted({scene for own in trials.values() for scene in own})
    heads = "".join(f"<th>{escape(name)}</th>" for name in ("scene", *trials))
    lines = (
        f"<tr><td>{scene}</td>{''.join(cell(own.get(scene)) for own in trials.values())}</tr>"
        for scene in scenes
    )
    parts = [table(COLUMNS, rows(ranked)), "<h2>Scenes</h2>", paragraph("Each policy had each.")]
    return document(title, [*parts, "<table>", f"<tr>{heads}</tr>", *lines, "</table>"])
