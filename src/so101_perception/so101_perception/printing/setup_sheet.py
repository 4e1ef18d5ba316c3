"""The sheet that `so101 setup` looks at: as a PDF to print, or as a picture for a tablet."""

from pathlib import Path

import cv2
import numpy as np

from so101_core.config import load_config
from so101_core.files import replacing
from so101_core.ports import Image
from so101_perception.intrinsics.board import board_image
from so101_perception.printing.page import write_pdf
from so101_perception.printing.sheets import board_pages

PDF_NAME = "sheet.pdf"
SCREEN_NAME = "sheet-for-a-screen.png"
MARGIN = 3  # cells of white around the board, without which its outer markers are lost
_PIXELS_A_CELL = 24  # about as many as a tablet shows


def sheet_picture(on_screen: bool) -> Image:
    """Grey, with a pixel to a cell."""
    return np.pad(board_image(on_screen), MARGIN, constant_values=True).astype(np.uint8) * 255


def screen_png() -> bytes:
    """Its markers differ from the printed sheet's, since a screen lies higher than the table."""
    cells = sheet_picture(on_screen=True)
    picture = cells.repeat(_PIXELS_A_CELL, axis=0).repeat(_PIXELS_A_CELL, axis=1)
    return cv2.imencode(".png", picture)[1].tobytes()


def write_sheets(folder: Path) -> tuple[Path, Path]:
    """The PDF, which fits both A4 and letter paper, and the picture. Those that exist are kept."""
    pdf, png = folder / PDF_NAME, folder / SCREEN_NAME
    if not pdf.exists():
        write_pdf(pdf, board_pages(load_config(), "a4"))
    if not png.exists():
        with replacing(png) as draft:
            draft.write_bytes(screen_png())
    return pdf, png
