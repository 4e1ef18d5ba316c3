"""The calibration sheet, to print or to show on a tablet."""

import tempfile
from functools import cache
from pathlib import Path

from so101_web.downloads import Download, Route


def sheet_routes() -> dict[str, Route]:
    return {"sheet.pdf": lambda _query: _sheets()[0], "sheet.png": lambda _query: _sheets()[1]}


@cache
def _sheets() -> tuple[Download, Download]:
    from so101_perception.printing.setup_sheet import write_sheets

    with tempfile.TemporaryDirectory() as folder:
        pdf, png = (path.read_bytes() for path in write_sheets(Path(folder)))
    return Download(pdf, "application/pdf"), Download(png, "image/png")
