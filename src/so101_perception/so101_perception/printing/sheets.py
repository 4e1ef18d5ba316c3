"""The things to print: the cube's net, the table's corner tags, the plate and the board."""

import math
from collections.abc import Callable

import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.frames import from_rpy
from so101_core.layout import PLATE_BORDER, cube_tags, table_tags
from so101_perception.intrinsics import board
from so101_perception.printing.page import Page
from so101_perception.tags.tag_images import tag_image

# Columns to the right of, and rows above, the face that the others fold away from.
_NET = ((0, 0), (-1, 0), (1, 0), (0, 1), (0, -1), (0, -2))


def cube_pages(config: Config, paper: str) -> list[Page]:
    cube, edge = config.cube, config.cube.size * 1e3
    page = Page(
        paper,
        f"Cube: {edge:g} mm, {config.tags.family}, {cube.tag_size * 1e3:g} mm between corners",
        "Cut the cross out in one piece. Fold it along the faint lines, print outward, and glue it "
        "flat onto the cube.\nDo not rearrange the faces: each tag's place and turn are known to "
        "the software.",
    )
    faces = cube_tags(cube)
    for column, row in _NET:
        folded = from_rpy((0, 0, 0), (-row * math.pi / 2, column * math.pi / 2, 0))
        cube_from_paper = (faces[cube.tag_ids[0]] @ folded)[:3, :3]
        turns = {tag: cube_from_paper.T @ pose[:3, :3] for tag, pose in faces.items()}
        tag = next(tag for tag, paper_from_tag in turns.items() if paper_from_tag[2, 2] > 0.5)
        quarters = round(math.atan2(turns[tag][1, 0], turns[tag][0, 0]) / (math.pi / 2))
        x, y = page.middle[0] + column * edge, page.middle[1] + (row + 0.5) * edge
        page.frame(x, y, edge, edge)
        _tag(page, x, y, config, tag, cube.tag_size, quarters)
    return [page]


def corner_pages(config: Config, paper: str) -> list[Page]:
    config = config.changed("table", corner_tags=True)  # They may be for a table that is bare now.
    table, axis = config.table, config.arm.nominal.pan_axis
    printed = table.tag_size * 1e3 * FAMILIES[config.tags.family][1]
    width, height = max(printed + 6, 76), printed + 30

    def new_page() -> Page:
        return Page(
            paper,
            f"Corner tags: {config.tags.family}, {table.tag_size * 1e3:g} mm between corners",
            "Cut along the faint lines, and tape each flat on the table, as the last page shows. "
            "The marks point at its centre.\nLeft and right are as seen from behind the arm. "
            "Distances are from the axis that the base turns about.",
        )

    pages = [page := new_page()]
    columns = int((page.right - page.left) // width)
    each = columns * int((page.top - page.bottom) // height)
    places = {tag: (pose[:2, 3] - axis[:2]) * 1e3 for tag, pose in table_tags(table).items()}
    for index, (tag, (ahead, left)) in enumerate(places.items()):
        if index and index % each == 0:
            pages.append(page := new_page())
        row, column = divmod(index % each, columns)
        x, y = page.left + (column + 0.5) * width, page.top - (row + 0.5) * height
        page.frame(x, y, width, height)
        _tag(page, x, y, config, tag, table.tag_size)
        for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            page.line(*((x + a * (printed / 2 + d), y + b * (printed / 2 + d)) for d in (1, 3)))
        page.text(x, y + printed / 2 + 9, "↑ to the arm's left (+y)      → ahead (+x)")
        page.text(x, y - printed / 2 - 9, f"id {tag}\n{_place(ahead, left)}")
    return [*pages, _map(paper, config, {tag: (p[0], p[1]) for tag, p in places.items()})]


def plate_pages(config: Config, paper: str) -> list[Page]:
    side = config.plate.size * 1e3
    page = Page(
        paper,
        f"Plate: {side:g} mm square",
        f"Glue it to card {config.plate.thickness * 1e3:g} mm thick (plate.thickness), and cut "
        "along the faint line. The white border shows it on a dark table.",
    )
    page.frame(*page.middle, *[side + 2e3 * PLATE_BORDER] * 2)
    page.pattern(*page.middle, np.zeros((1, 1), bool), side)
    return [page]


def board_pages(config: Config, paper: str) -> list[Page]:
    page = Page(
        paper,
        f"Calibration board: ChArUco {board.COLUMNS} x {board.ROWS}, DICT_4X4_50, "
        f"{board.SQUARE * 1e3:g} mm squares, {board.MARKER * 1e3:g} mm markers",
        "For 'so101 setup', lay this sheet flat on the table. Its scale need not be exact.\n"
        "For 'so101 camera calibrate', glue it to something stiff.",
    )
    page.pattern(*page.middle, board.board_image(), board.CELL * 1e3)
    return [page]


SHEETS: dict[str, Callable[[Config, str], list[Page]]] = {
    "cube": cube_pages,
    "corners": corner_pages,
    "plate": plate_pages,
    "board": board_pages,
}


def _tag(
    page: Page, x: float, y: float, config: Config, tag: int, size: float, quarters: int = 0
) -> None:
    """Turned anticlockwise by so many quarters."""
    cells = np.rot90(tag_image(config.tags.family, tag), quarters)
    page.pattern(x, y, cells, size * 1e3 * FAMILIES[config.tags.family][1] / len(cells))


def _place(ahead: float, left: float) -> str:
    return (
        f"{abs(ahead):.1f} mm {'ahead' if ahead >= 0 else 'behind'}, "
        f"{abs(left):.1f} mm to the {'left' if left >= 0 else 'right'}"
    )


def _map(paper: str, config: Config, places: dict[int, tuple[float, float]]) -> Page:
    spacing = 2e3 * config.table.tag_offset
    page = Page(
        paper,
        "Where the corner tags go (from above, not to scale)",
        f"Their centres form a square of {spacing:.1f} mm, with diagonals of "
        f"{spacing * math.sqrt(2):.1f} mm. All four lie the same way up as this page.",
    )
    points = np.array([(0, 0), *places.values()])
    middle, scale = (points.min(0) + points.max(0)) / 2, 125 / np.ptp(points, axis=0).max()
    base, *spots = (points - middle) * scale + page.middle
    x, y = np.mean(spots, axis=0)
    page.frame(x, y, spacing * scale, spacing * scale)
    page.text(base[0], base[1], "●", size=12)
    page.text(base[0] + 4, base[1], "→ the base's axis; the arm reaches this way", ha="left")
    for (tag, place), (x, y) in zip(places.items(), spots, strict=True):
        page.text(x, y, f"↑\nid {tag}", bbox={"facecolor": "white", "linewidth": 0.5})
        page.text(x, y + math.copysign(9, y - page.middle[1]), _place(*place))
    return page
