"""A page to print, drawn in millimetres from its bottom left corner."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from numpy.typing import NDArray

from so101_core.files import replacing

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_INCH = 25.4  # mm
_MARGIN = 7.0
"""Printers leave about 6 mm blank."""
_RULER = 150  # mm; it fits any page, and shows a scale that is 0.3 % off


class Page:
    """Has a heading, and a ruler in each direction. The rest goes between its four bounds."""

    def __init__(self, paper: str, title: str, advice: str) -> None:
        width, height = PAPERS[paper]
        self.figure = Figure(figsize=(width / _INCH, height / _INCH))
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        self._axes.set_axis_off()
        self.left, self.right = _MARGIN + 9, width - _MARGIN
        self.bottom, self.top = _MARGIN + 15, height - _MARGIN - 17
        self.text(self.left, height - _MARGIN, title, size=11, ha="left", va="top", weight="bold")
        self.text(self.left, height - _MARGIN - 6, advice, ha="left", va="top")
        self._rulers()

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        style = {"size": 7.5, "ha": "center", "va": "center", **style}
        self._axes.text(x, y, text, **style)

    def line(self, *points: tuple[float, float], colour: str = "black") -> None:
        x, y = np.transpose(points)
        self._axes.plot(x, y, color=colour, linewidth=0.3, snap=False, scalex=False, scaley=False)

    def frame(self, x: float, y: float, width: float, height: float) -> None:
        """A faint line to cut or fold along, around this centre."""
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
        self.line(*((x + a * width / 2, y + b * height / 2) for a, b in signs), colour="0.7")

    def pattern(self, x: float, y: float, white: NDArray[np.bool_], cell: float) -> None:
        """Square cells around this centre. They are one shape, so that no seams show."""
        left, top = x - white.shape[1] * cell / 2, y + white.shape[0] * cell / 2
        square = np.array([[0, 0], [1, 0], [1, -1], [0, -1]])
        corners = np.argwhere(~white)[:, None, ::-1] * (1, -1) + square
        outline = Outline.make_compound_path_from_polys(corners * cell + (left, top))
        self._axes.add_artist(PathPatch(outline, facecolor="black", linewidth=0, snap=False))

    def _rulers(self) -> None:
        x, y = self.left, self.bottom
        for mm in range(_RULER + 1):
            tick = 3.5 if mm % 10 == 0 else 2.5 if mm % 5 == 0 else 1.5
            self.line((x + mm, _MARGIN), (x + mm, _MARGIN + tick))
            self.line((_MARGIN, y + mm), (_MARGIN + tick, y + mm))
            if mm % 10 == 0:
                self.text(x + mm, _MARGIN + 5.2, str(mm), size=5.5)
                self.text(_MARGIN + 5.2, y + mm, str(mm), size=5.5, rotation=90)
        self.text(
            x,
            _MARGIN + 9.5,
            f'Print at 100 %, not "fit to page", on matt paper. Both rulers must measure {_RULER} '
            "mm, within 0.5 mm.",
            ha="left",
        )


def is_our_pdf(path: Path) -> bool:
    """Ours come from Matplotlib, which dates any other."""
    content = path.read_bytes()
    return b"/Creator (Matplotlib" in content and b"/CreationDate" not in content


def write_pdf(path: Path, pages: Sequence[Page]) -> None:
    # A user's matplotlibrc may ask for cropping, which would lose the paper's size.
    with replacing(path) as draft, PdfPages(draft, metadata={"CreationDate": None}) as pdf:
        for page in pages:
            pdf.savefig(page.figure, bbox_inches=page.figure.bbox_inches, facecolor="white")
