"""What `so101 characterize` found, as a table and as one HTML page."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from so101_core.html_page import document, paragraph, picture, table

FORMAT = {"format": "so101-characterization", "version": 1}  # heads results.json
FILES = ("results.json", "report.html", "dynamics.json")
COLUMNS = ("quantity", "of", "value", "note")

_PLOTS = {
    "sag": (
        "Steady error under gravity",
        (
            "Each point is one pose, met from both sides, without the driver's trim. On the grey "
            "line the arm obeys e = (gravity − feed-forward) / kp, with the fitted masses and "
            "strengths."
        ),
    ),
    "response": (
        "Lag and reflected inertia",
        (
            "A sine that rises from 0.5 to 3 Hz, with only gravity fed forward. The lag is that "
            "of the servo alone, up to about 1 Hz; in planned moves the driver makes up for it."
        ),
    ),
    "backlash": (
        "Backlash",
        (
            "Each joint is left without torque, and tipped to and fro through its play. This is "
            "what the encoder sees. Play beyond it, in the horn and the printed parts, is hidden "
            "from it."
        ),
    ),
    "backdrive": (
        "Torque to back-drive a joint",
        (
            "Half the difference between lifting the weight and letting it down. The line meets "
            "the axis at the torque that starts the gear turning; its slope is mostly back-EMF."
        ),
    ),
    "grip": (
        "Grip force against slip",
        (
            "The jaw eases off step by step. The force is inferred from duty, with the "
            "datasheet's motor and friction."
        ),
    ),
    "heating": (
        "Heating against I²R",
        "The current is inferred from duty and voltage. A longer --heating-time narrows the fit.",
    ),
}


def rows(estimates: Sequence[dict[str, Any]]) -> list[tuple[str, ...]]:
    def shown(e: dict[str, Any]) -> str:
        return (
            "not found" if e["value"] is None else f"{e['value']:.3g} ± {e['sigma']:g} {e['unit']}"
        )

    first = {e["quantity"]: None for e in estimates}
    ordered = sorted(estimates, key=lambda e: list(first).index(e["quantity"]))
    return [(e["quantity"], e["part"], shown(e), e["note"]) for e in ordered]


def remarks(result: dict[str, Any]) -> list[str]:
    lines = [f"Skipped {name}. {reason}" for name, reason in result["skipped"].items()]
    if error := result["steady_error_deg"]:
        lines.append(
            f"Steady error without the trim, on poses left out of the fit: {error['before']:.2f} "
            f"deg by the nominal URDF, {error['after']:.2f} deg by the fit (RMS)."
        )
    if result["refusal"]:
        lines.append(f"The fit is refused, and nothing is stored. {result['refusal']}")
    return lines


def page(result: dict[str, Any], plots: Iterable[tuple[str, bytes]]) -> str:
    origin = f"Calibration {result['calibration']}, measured {result['created']}."
    origin += " All of it is simulated." if result["simulated"] else ""
    parts = [paragraph(text) for text in (origin, *remarks(result))]
    for kind, png in plots:
        title, caption = _PLOTS[kind]
        parts += [picture(title, png), paragraph(caption)]
    parts += [
        "<h2>Values, with one standard deviation</h2>",
        table(COLUMNS, rows(result["estimates"])),
    ]
    return document(f"Dynamics of {result['arm']}", parts)


def set_aside(path: Path) -> None:
    """Keep the fit that is about to be replaced."""
    if path.exists():
        path.replace(path.with_suffix(".previous.json"))
