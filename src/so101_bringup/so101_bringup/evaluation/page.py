"""An evaluation as one HTML page. It needs nothing but the videos beside it."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from so101_bringup.evaluation import summary
from so101_bringup.evaluation.episode import PRECISE_MM, Episode

MOST_ROWS = 500

_POLICY = "default-src 'none'; img-src data:; media-src 'self' file:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #ccc; padding: .3rem .7rem; text-align: left }
td { vertical-align: top }
img, video { max-width: 100% }
figure { margin: 1.5rem 0 }
"""


def page(result: dict[str, Any], plots: Mapping[str, bytes], videos: Mapping[int, str]) -> str:
    """`plots` are PNG files by their titles; `videos` are relative paths by seed."""
    totals, title = result["summary"], escape(summary.title(result))
    parts = [f"<h1>{title}</h1>", _table(summary.COLUMNS, summary.rows(totals))]
    if "failure_class" in totals:
        parts.append("<h2>What the controller called the disturbance</h2>")
        parts.append(_table(("class", "episodes"), totals["failure_class"]["named"].items()))
    for name, png in plots.items():
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        parts.append(f'<h2>{escape(name)}</h2><img alt="{escape(name)}" src="{source}">')
    parts += _failures(summary.worst_first(result["episodes"]), videos)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title><style>{_STYLE}</style></head>\n<body>\n"
        + "\n".join(parts)
        + "\n</body></html>\n"
    )


def _failures(failed: list[Episode], videos: Mapping[int, str]) -> list[str]:
    heading = f"<h2>No success at {PRECISE_MM:.0f} mm</h2>"
    if not failed:
        return [heading, "<p>None.</p>"]
    columns = ("seed", "outcome", "error (mm)", "class", "attempts", "the controller's message")
    rows = [
        (
            *(e["seed"], summary.outcome(e), f"{e['error_mm']:.1f}"),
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
        _table(columns, rows),
    ]
    for episode in (e for e in failed if e["seed"] in videos):
        caption = f"Seed {episode['seed']}, {summary.outcome(episode)}. {episode['message']}"
        parts.append(
            f'<figure><video controls preload="metadata" src="{escape(videos[episode["seed"]])}">'
            f"</video><figcaption>{escape(caption)}</figcaption></figure>"
        )
    return parts


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(["<table>", line("th", columns), *(line("td", r) for r in rows), "</table>"])
