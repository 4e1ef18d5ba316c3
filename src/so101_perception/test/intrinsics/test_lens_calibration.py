"""Calibration from the twin's pictures, and from computed corners where it must refuse."""

import itertools
import math
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from harness.board_views import BoardCamera
from so101_core.errors import PoorViewsError
from so101_core.frames import apply, from_rpy
from so101_perception.intrinsics.board import BoardView, board_image, find_board
from so101_perception.intrinsics.coverage import Coverage
from so101_perception.intrinsics.intrinsics_file import read_intrinsics
from so101_perception.intrinsics.lens_calibration import calibrate_live
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

FOCAL = 240 / math.tan(0.8203 / 2)


def board_camera(config, name, seed=0):
    return closing(BoardCamera(config, sample_scenario(config, PROFILES["measured"], seed), name))


@pytest.fixture(scope="module")
def session(config, tmp_path_factory):
    """A live calibration of the wrist camera, broken off once and resumed."""
    folder, said = tmp_path_factory.mktemp("views"), []
    with board_camera(config, "wrist") as camera:
        with pytest.raises(PoorViewsError, match=r"Only \d different views"):
            calibrate_live(camera, 9, said.append, folder)
        return calibrate_live(camera, 300, said.append, folder), folder, said


def assert_true_to_the_twin(lens, focal=FOCAL):
    assert lens.matrix.diagonal()[:2] == pytest.approx([focal, focal], rel=0.003)
    assert lens.matrix[:2, 2] == pytest.approx(
        [(lens.width - 1) / 2, (lens.height - 1) / 2], abs=1.5
    )
    assert lens.distortion[0] == pytest.approx(-0.43, abs=0.015)


def test_the_wrist_camera_is_calibrated_with_guidance_and_resumes(session):
    fit, folder, said = session
    assert_true_to_the_twin(fit.lens)
    assert "Bring the board to the picture's" in said[0]
    numbers = [int(text.split()[1]) for text in said if text.startswith("View")]
    assert numbers == list(range(1, len(list(folder.iterdir())) + 1))


@pytest.mark.slow
def test_the_overhead_camera_is_calibrated_though_its_rim_follows_no_polynomial(config):
    with board_camera(config, "overhead") as camera:
        assert_true_to_the_twin(calibrate_live(camera, 300, lambda _: None).lens, 1.5 * FOCAL)


def test_a_folder_gives_a_file_that_passes_the_check_and_is_not_overwritten(cli, session, tmp_path):
    out = tmp_path / "wrist.yaml"
    out.write_text("precious")
    refused = cli("camera", "calibrate", session[1], "--out", out)
    assert (refused.status, out.read_text()) == (2, "precious")
    assert "Add --force" in refused.err
    run = cli("camera", "calibrate", session[1], "--out", out, "--force", "--json")
    assert "Finding the board" in run.err
    assert_true_to_the_twin(lens := read_intrinsics(out).lens)
    assert run.json["fx"] == lens.matrix[0, 0]
    assert cli("camera", "check", out, "--camera", "wrist").status == 0
    assert list(tmp_path.iterdir()) == [out]


def test_a_compressed_video_serves_and_a_cut_off_one_is_refused(cli, session, tmp_path):
    video, out = tmp_path / "board.mp4", tmp_path / "out.yaml"
    with av.open(str(video), "w") as container:
        track = container.add_stream("mpeg4", rate=30, width=640, height=480, bit_rate=8_000_000)
        for path in sorted(session[1].iterdir()):
            frame = av.VideoFrame.from_ndarray(cv2.imread(str(path)), format="bgr24")
            container.mux(track.encode(frame))
        container.mux(track.encode())
    assert cli("camera", "calibrate", video, "--out", out).status == 0
    assert_true_to_the_twin(read_intrinsics(out).lens)
    video.write_bytes(video.read_bytes()[:50_000])
    assert (
        "cannot be read as a video"
        in cli("camera", "calibrate", video, "--out", out, "--force").err
    )


def test_a_mirrored_camera_is_calibrated_as_it_delivers(config):
    def next_frame(after):
        frame = camera.next_frame(after)
        return replace(frame, rgb=frame.rgb[:, ::-1].copy())

    with board_camera(config, "wrist") as camera:
        fit = calibrate_live(SimpleNamespace(next_frame=next_frame), 300, lambda _: None)
    assert fit.mirrored
    assert_true_to_the_twin(fit.lens)


def test_mirrored_pictures_give_the_mirrored_lens_and_may_not_be_mixed_with_others(
    cli, session, tmp_path
):
    results = []
    for step in (1, -1):
        (folder := tmp_path / f"step{step}").mkdir()
        for path in session[1].iterdir():
            # The crop moves the optical centre well away from the middle.
            cv2.imwrite(str(folder / path.name), cv2.imread(str(path))[:, 40:][:, ::step])
        run = cli("camera", "calibrate", folder, "--out", folder / "lens.yaml", "--json")
        assert run.json["mirrored"] == ("The picture is mirrored" in run.err) == (step == -1)
        results.append(run.json)
    plain, mirrored = results
    assert (plain["cx"], mirrored["cx"]) == pytest.approx((279.5, 319.5), abs=1.5)
    assert mirrored["cx"] == pytest.approx(599 - plain["cx"], abs=0.02)
    assert mirrored["fx"] == pytest.approx(plain["fx"], abs=0.02)
    flipped = np.multiply(plain["distortion"], (1, 1, 1, -1, 1))
    assert mirrored["distortion"][:4] == pytest.approx(flipped[:4], rel=0.02)
    (tmp_path / "step1/view-001.png").rename(folder / "other.png")
    mixed = cli("camera", "calibrate", folder, "--out", tmp_path / "mixed.yaml")
    assert (mixed.status, "mirrored and others are not" in mixed.err) == (2, True)


def test_corners_have_pixel_centres_at_whole_coordinates():
    grey = np.pad(board_image().repeat(5, 0).repeat(5, 1), 40, constant_values=True) * np.uint8(255)
    view = find_board(np.dstack([grey] * 3))
    assert np.abs(view.pixels - (view.points[:, :2] * 2000 + 39.5)).max() < 0.05


def computed_views(tilt=0.6, spread=1.0, noise=0.1, bend=0.0, stretch=1.0):
    rng, coverage, ids = np.random.default_rng(1), Coverage(640, 480), np.arange(48, dtype=np.int32)
    points = BoardView(ids, np.zeros((48, 2))).points - (0.0875, 0.1125, 0)
    matrix = np.array([[FOCAL, 0, 319.5], [0, FOCAL, 239.5], [0, 0, 1]])
    for _, x, y in itertools.product(range(3), (-0.42, 0, 0.42), (-0.28, 0, 0.28)):
        centre = np.array([x * spread, y * spread, 1]) * rng.uniform(0.35, 0.45) / spread**0.5
        pose = from_rpy(centre, (*rng.uniform(-tilt, tilt, 2), rng.uniform(-3, 3)))
        seen = apply(pose, points * (1, stretch, 1) + np.outer(points[:, 1] ** 2, (0, 0, bend)))
        lens = matrix, np.array([-0.43, 0.2, 0, 0, -0.05])
        pixels = cv2.projectPoints(seen, np.zeros(3), np.zeros(3), *lens)[0][:, 0]
        pixels += rng.normal(0, noise, pixels.shape)
        inside = (pixels > 0).all(axis=1) & (pixels < (640, 480)).all(axis=1)
        coverage.add(BoardView(ids[inside], pixels[inside]))
    return coverage


def test_false_corners_do_not_move_the_fit():
    coverage = computed_views()
    for view in coverage.views[::2]:
        view.pixels[3] += 6
    assert_true_to_the_twin(coverage.fit().lens)


def test_a_bowed_and_unevenly_printed_board_does_not_move_the_fit():
    fit = computed_views(bend=0.002 / 0.1125**2, stretch=1.005).fit()
    assert_true_to_the_twin(fit.lens)
    assert fit.bow == pytest.approx(0.002, abs=0.0002)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tilt": 0.0}, "tilted by about 30 degrees"),
        ({"tilt": 0.1}, "tilt varies by only"),
        ({"spread": 0.3}, "never reached the picture's top left"),
        ({"noise": 0.5}, "leave the focal length uncertain"),
        ({"noise": 1.0}, "misses the corners by"),
        ({"bend": 0.5}, "The board is bowed by 6"),
    ],
)
def test_views_that_do_not_support_a_fit_are_refused(changes, message):
    with pytest.raises(PoorViewsError, match=message):
        computed_views(**changes).fit()


@pytest.mark.parametrize(
    ("files", "source", "status", "message"),
    [
        ({}, "absent.mp4", 2, "no such file"),
        ({}, ".", 2, "holds no pictures"),
        ({"a.mp4": b""}, "a.mp4", 2, "cannot be read as a video"),
        ({"a.txt": b"words\n" * 900}, "a.txt", 2, "cannot be read as a video"),
        ({"a.png": (48, 64)}, "a.png", 2, "one picture is not enough"),
        ({"a.png": (48, 64), "b.png": (64, 48)}, ".", 2, "the other pictures are 64x48"),
        ({f"{n}.png": b"" for n in range(401)}, ".", 2, "Keep at most 400"),
        ({"a.png": (48, 64), "._a.png": b"x", "b.txt": b"x"}, ".", 1, "The board was not seen"),
    ],
)
def test_a_bad_source_writes_nothing(cli, tmp_path, files, source, status, message):
    for name, content in files.items():
        if isinstance(content, bytes):
            (tmp_path / name).write_bytes(content)
        else:
            cv2.imwrite(str(tmp_path / name), np.zeros(content, np.uint8))
    run = cli("camera", "calibrate", tmp_path / source, "--out", tmp_path / "out.yaml")
    assert (run.status, (tmp_path / "out.yaml").exists()) == (status, False)
    assert message in run.err
