"""Measures the printed pages. Poppler draws the PDF itself; Agg needs no other program."""

import re
import shutil
import subprocess

import cv2
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from scipy.spatial.transform import Rotation

from so101_core.config import load_config
from so101_core.layout import cube_tags, square_corners
from so101_perception.intrinsics.board import find_board
from so101_perception.printing.page import PAPERS
from so101_perception.printing.sheets import SHEETS
from so101_perception.tags.detector import tags_in_photograph

DPI = 127
MM = 25.4 / DPI
LARGEST = """
tags: {family: tagStandard41h12}
cube: {size: 0.045, tag_size: 0.025, tag_ids: [9, 2000, 7, 30, 1, 4]}
table: {tag_size: 0.1, tag_ids: [40, 41, 42, 43]}
plate: {size: 0.15}
"""


@pytest.fixture(
    params=[("poppler", "a4", ""), ("poppler", "letter", LARGEST), ("agg", "letter", "")],
    ids=["poppler-a4", "poppler-letter-largest", "agg-letter"],
)
def printer(request, cli, tmp_path):
    """The configuration, and a function from a sheet's name to its pages' pixels."""
    tool, paper, text = request.param
    if tool == "poppler" and not shutil.which("pdftoppm"):
        pytest.skip("needs pdftoppm, from poppler-utils")
    (mine := tmp_path / "mine.yaml").write_text(text)
    config = load_config(mine)

    def pages(sheet):
        run = cli(
            "tags", "print", sheet, "--paper", paper, "--out", tmp_path, "--config", mine, "--json"
        )
        pdf = tmp_path / f"{sheet}.pdf"
        assert run.json["files"] == {sheet: str(pdf)}
        box = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf.read_bytes()).groups()
        assert [float(side) * 25.4 / 72 for side in box] == pytest.approx(PAPERS[paper])
        if tool == "poppler":
            subprocess.run(["pdftoppm", "-r", str(DPI), pdf, tmp_path / sheet], check=True)
            return [cv2.imread(str(path)) for path in sorted(tmp_path.glob(f"{sheet}-*.ppm"))]
        drawn = []
        for page in SHEETS[sheet](config, paper):
            page.figure.set_dpi(DPI)
            (canvas := FigureCanvasAgg(page.figure)).draw()
            drawn.append(np.array(canvas.buffer_rgba())[..., :3].copy())
        return drawn

    return config, pages


def on_paper(config, page):
    """Each tag's corners in millimetres, y up."""
    return {t.id: t.corners * (MM, -MM) for t in tags_in_photograph(page, config.tags.family)}


def test_the_net_folds_into_the_cube_of_the_layout(printer):
    config, pages = printer
    (page,) = pages("cube")
    tags, edge = on_paper(config, page), config.cube.size * 1e3
    assert sorted(tags) == sorted(config.cube.tag_ids)
    centres = {tag: corners.mean(axis=0) for tag, corners in tags.items()}
    turns = {config.cube.tag_ids[4]: np.eye(3)}
    while len(turns) < 6:
        tag, held, step = next(
            (tag, held, step)
            for tag in tags.keys() - turns.keys()
            for held in turns
            if abs(np.linalg.norm(step := centres[tag] - centres[held]) - edge) < 0.2
        )
        hinge = np.cross((0, 0, 1), (*np.rint(step / edge), 0))
        turns[tag] = turns[held] @ Rotation.from_rotvec(hinge * np.pi / 2).as_matrix()
    folded, layout = [], []
    for tag, pose in cube_tags(config.cube).items():
        flat = np.column_stack([tags[tag] - centres[tag], np.full(4, edge / 2)])
        folded.extend(flat @ turns[tag].T)
        layout.extend(square_corners(pose, config.cube.tag_size) * 1e3)
    turn = Rotation.align_vectors(layout, folded)[0]
    assert np.abs(turn.apply(folded) - layout).max() < 0.15


def test_corner_tags_are_upright_and_of_their_size(printer):
    config, pages = printer
    tags = {tag: c for page in pages("corners") for tag, c in on_paper(config, page).items()}
    assert sorted(tags) == sorted(config.table.tag_ids)
    expected = square_corners(np.eye(4), config.table.tag_size * 1e3)[:, :2]
    for corners in tags.values():
        assert np.abs(corners - corners.mean(axis=0) - expected).max() < 0.15


def test_the_plate_and_both_rulers_measure_true(printer):
    config, pages = printer
    (page,) = pages("plate")
    ink = 1 - page[..., 0] / 255
    *_, width, height, _ = max(
        cv2.connectedComponentsWithStats((ink > 0.5).astype(np.uint8))[2][1:], key=lambda s: s[4]
    )
    assert (width * MM, height * MM) == pytest.approx([config.plate.size * 1e3] * 2, abs=0.21)
    for across in (ink[-round(7.7 / MM)], ink[:, round(7.7 / MM)]):
        ticks = np.flatnonzero(np.diff(across > 0.15, prepend=0) == 1)
        assert len(ticks) == 151
        assert np.ptp(ticks) * MM == pytest.approx(150, abs=0.21)


def test_the_board_is_whole_and_of_its_size(printer):
    (page,) = printer[1]("board")
    view = find_board(page)
    misses = view.pixels * MM - view.points[:, :2] * 1e3
    assert len(view.ids) == 48
    assert np.abs(misses - misses.mean(axis=0)).max() < 0.15


def test_each_corner_tag_says_where_it_goes(config):
    texts = [text.get_text() for text in SHEETS["corners"](config, "a4")[0].figure.axes[0].texts]
    assert "id 12\n471.2 mm ahead, 230.0 mm to the left" in texts
    assert "id 14\n11.2 mm ahead, 230.0 mm to the right" in texts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["dice"], "Allowed: cube, corners, plate, board."), (["--paper", "a3"], "a4, letter.")],
)
def test_a_wrong_name_writes_nothing(cli, tmp_path, arguments, message):
    run = cli("tags", "print", *arguments, "--out", tmp_path / "tags")
    assert (run.status, (tmp_path / "tags").exists()) == (2, False)
    assert message in run.err
