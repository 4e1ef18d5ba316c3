"""An evaluation as one HTML page. It needs nothing but the videos beside it."""

from collections.abc import Mapping
from html import escape
from typing import Any

from so101_core.html_page import document, picture, table
from so101_eval import summary
from so101_eval.episode import PRECISE_MM, Episode

MOST_ROWS = 500  # failures listed, so that the page stays quick to open


def page(result: dict[str, Any], plots: Mapping[str, bytes], videos: Mapping[int, str]) -> str:
    """`plots` are PNG files by their titles; `videos` are relative paths by seed."""
    totals = result["summary"]
    parts = [table(summary.COLUMNS, summary.rows(totals))]
    parts += [table((name, "successes"), rows) for name, rows in summary.breakdowns(totals)]
    if "failure_class" in totals:
        parts.append("<h2>What the controller called the disturbance</h2>")
        parts.append(table(("class", "episodes"), totals["failure_class"]["named"].items()))
    parts += [picture(name, png) for name, png in plots.items()]
    parts += _failures(summary.worst_first(result["episodes"]), videos, "success" in totals)
    return document(summary.title(result), parts)


def _failures(failed: list[Episode], videos: Mapping[int, str], untagged: bool) -> list[str]:
    heading = "<h2>Failures</h2>" if untagged else f"<h2>No success at {PRECISE_MM:.0f} mm</h2>"
    if not failed:
        return [heading, "<p>None.</p>"]
    columns = (
        "seed",
        "rig",
        "outcome",
        "error (mm)",
        "class",
        "attempts",
        "the controller's message",
    )
    rows = [
        (
            *(e["seed"], e["rig_seed"], summary.outcome(e), f"{e['error_mm']:.1f}"),
            *(e.get("failure_class", ""), e.get("attempts", 1), e["message"]),
        )
        for e in failed[:MOST_ROWS]
    ]
    parts = [
        heading,
        (
            f"<p>{len(rows)} of {len(failed)} are listed, worst first, and {len(videos)} filmed "
            "(<code>--videos N</code> sets the limit).</p>"
        ),
        table(columns, rows),
    ]
    for episode in (e for e in failed if e["seed"] in videos):
        caption = f"Seed {episode['seed']}, {summary.outcome(episode)}. {episode['message']}"
        parts.append(
            f'<figure><video controls preload="metadata" src="{escape(videos[episode["seed"]])}">'
            f"</video><figcaption>{escape(caption)}</figcaption></figure>"
        )
    return parts
