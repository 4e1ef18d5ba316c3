import json
import random

import cv2
import numpy as np
import pytest
import yaml

from so101_core.errors import BadInputError
from so101_core.ports import Lens
from so101_perception.intrinsics.intrinsics_file import MAX_BYTES, read_intrinsics, write_intrinsics
from so101_perception.intrinsics.lenses import implausible

MATRIX = np.array([[551.5, 0, 321.25], [0, 552.5, 238.75], [0, 0, 1]])
DISTORTION = np.array([-0.43, 0.2, 1e-05, -0.002, -0.05])
PLAIN = {
    "image_width": 640,
    "image_height": 480,
    "camera_matrix": MATRIX.tolist(),
    "dist_coeffs": [DISTORTION.tolist()],
}


def written(folder, kind):
    """By us, by OpenCV itself, or by a script."""
    path = folder / f"lens.{kind}"
    if kind == "ros":
        write_intrinsics(path, Lens(640, 480, MATRIX, DISTORTION, MATRIX), "wrist")
    elif kind == "script":
        plain = {"mtx": MATRIX.tolist(), "dist": DISTORTION.tolist(), "imageSize": [640, 480]}
        path.write_text(json.dumps(plain, indent="\t"))
    else:
        storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
        storage.write("calibration_time", "Fri 25 Dec 13:00:00")
        storage.write("image_width", 640)
        storage.write("image_height", 480)
        storage.writeComment("flags: +fix_k4")
        storage.write("fisheye_model", 0)
        storage.write("camera_matrix", MATRIX)
        storage.write("distortion_coefficients", DISTORTION[:, None])
        storage.write("image_points", np.ones((5, 48, 2), np.float32))
        storage.release()
    return path


def changed(folder, **changes):
    entries = {key: value for key, value in (PLAIN | changes).items() if value is not None}
    (path := folder / "lens.json").write_text(json.dumps(entries))
    return path


KINDS = ["ros", "yml", "xml", "json", "script"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gives_the_same_lens(tmp_path, kind, encoding):
    path = written(tmp_path, kind)
    path.write_text(path.read_text(), encoding, newline="\r\n")
    lens = read_intrinsics(path).lens
    assert (lens.width, lens.height) == (640, 480)
    assert lens.matrix.tolist() == lens.rectified.tolist() == MATRIX.tolist()
    assert lens.distortion.tolist() == DISTORTION.tolist()


def test_what_we_write_has_the_keys_and_shapes_that_ros_reads(tmp_path):
    entries = yaml.safe_load(written(tmp_path, "ros").read_text())
    shapes = {k: (v["rows"], v["cols"]) for k, v in entries.items() if isinstance(v, dict)}
    assert shapes == {
        "camera_matrix": (3, 3),
        "distortion_coefficients": (1, 5),
        "rectification_matrix": (3, 3),
        "projection_matrix": (3, 4),
    }
    assert (entries["camera_name"], entries["distortion_model"]) == ("wrist", "plumb_bob")


@pytest.mark.parametrize(
    ("name", "width", "fx", "k1", "rectified_fx"),
    [
        ("opencv_1080p_cam0.json", 1920, 1225.948, -0.40736, 1225.948),
        ("overhead_640x480.yaml", 640, 638.244, -0.00768, 648.320),
        ("usb_cam_640x480.yaml", 640, 438.783, -0.36198, 393.654),
    ],
)
def test_published_calibrations_pass(cli, shared_data, name, width, fx, k1, rectified_fx):
    path = shared_data / "cameras" / name
    run = cli("camera", "check", path, "--json")
    assert (run.status, run.json["findings"], run.json["width"]) == (0, [], width)
    assert (run.json["fx"], run.json["distortion"][0]) == pytest.approx((fx, k1), abs=1e-3)
    assert read_intrinsics(path).lens.rectified[0, 0] == pytest.approx(rectified_fx, abs=1e-3)
    assert ("rectification_matrix" in run.err) == name.startswith("usb_cam")
    assert ("No configured camera has this size" in run.err) == (width == 1920)


def test_check_notices_another_size_in_the_configuration_or_in_a_picture(cli, tmp_path):
    path = written(tmp_path, "ros")
    (mine := tmp_path / "mine.yaml").write_text("cameras: {overhead: {intrinsics: lens.ros}}")
    cv2.imwrite(str(picture := tmp_path / "a.png"), np.zeros((720, 1280), np.uint8))
    assert cli("camera", "check", path, "--camera", "wrist").status == 0
    for options in (("--camera", "overhead"), ("--config", mine), ("--source", picture)):
        run = cli("camera", "check", path, *options, "--json")
        (finding,) = run.json["findings"]
        assert (run.status, finding["code"]) == (1, "resolution")
        assert "is for 640x480" in finding["message"]
        assert "is 1280x720" in finding["message"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"image_width": 1280, "image_height": 720}, "centre"),
        ({"camera_matrix": [9000, 0, 320, 0, 9000, 240, 0, 0, 1]}, "focal_length"),
        ({"camera_matrix": [550, 0, 320, 0, 730, 240, 0, 0, 1]}, "aspect"),
        ({"dist_coeffs": [-0.43, 0.2, -0.06, 0, 0]}, "tangential"),
        ({"dist_coeffs": [-0.3, 0.5, 0, 0, -3]}, "fold"),
        ({"P": [2000, 0, 320, 0, 0, 2000, 240, 0, 0, 0, 1, 0]}, "projection"),
    ],
)
def test_check_finds_implausible_values(cli, tmp_path, changes, code):
    run = cli("camera", "check", changed(tmp_path, **changes), "--json")
    assert (run.status, run.json["findings"][0]["code"]) == (1, code)


def test_a_rational_model_keeps_its_eight_coefficients(tmp_path):
    values = [0.1, 0.02, 0, 0, 0.003, 0.5, 0.04, 0.005]
    lens = read_intrinsics(changed(tmp_path, dist_coeffs=values + [0] * 6)).lens
    assert (lens.distortion.tolist(), implausible(lens)) == (values, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"image_height": None}, "image_height is missing"),
        ({"dist_coeffs": None}, "distortion_coefficients is missing"),
        ({"image_width": 640.5}, "whole numbers from 16 to 16384"),
        ({"camera_matrix": MATRIX.T.tolist()}, "If it is transposed"),
        ({"camera_matrix": [0] * 9}, "calibrate the camera again"),
        ({"camera_matrix": [1, 2, 3]}, "camera_matrix has 3 numbers, and needs 9"),
        ({"dist_coeffs": [float("nan")] * 5}, "holds 'NaN'"),
        ({"dist_coeffs": ["-0,43", 0, 0, 0, 0]}, "holds '-0,43'"),
        ({"dist_coeffs": [0.1] * 4}, "may be a fisheye's"),
        ({"dist_coeffs": [0.1] * 12}, "thin-prism"),
        ({"distortion_model": "equidistant"}, "its lens model is 'equidistant'"),
        ({"fisheye_model": 1}, "its lens model is 'fisheye'"),
        ({"K": [1] * 9}, "camera_matrix is given twice"),
        (b"", "the file is empty"),
        (b"PK\x03\x04\xff\xfe\x93NUMPY", "it is not UTF-8 text"),
        (b'{"camera_matrix": [[551.5, 0', "not whole YAML, JSON or XML"),
        (b"<opencv_storage><camera_matrix>", "not whole YAML, JSON or XML"),
        (b"just words", "expected one set of keys"),
        (b"[" * 9000, "nest at most 16 deep"),
        (b"K: &a [*a, *a]", "camera_matrix holds"),
        (b"#" * (MAX_BYTES + 1), "at most 512 KiB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(cli, tmp_path, changes, message):
    if isinstance(changes, bytes):
        (path := tmp_path / "lens.yaml").write_bytes(changes)
    else:
        path = changed(tmp_path, **changes)
    run = cli("camera", "check", path)
    assert run.status == 2
    assert f"{path}: " in run.err
    assert message in run.err


@pytest.mark.parametrize("kind", KINDS)
def test_no_damage_gives_a_traceback(tmp_path, kind):
    path, rng, refused = written(tmp_path, kind), random.Random(kind), 0
    whole = path.read_bytes()
    for _ in range(40):
        at = rng.randrange(min(len(whole), 700))
        piece = rng.choice([b"", b"1e999", b"*a", b"!!x ", b"\0", *(bytes([b]) for b in b'[{<:"-')])
        path.write_bytes(whole[:at] + piece + whole[at + rng.choice([0, 1, 9, 10**6]) :])
        try:
            implausible(read_intrinsics(path).lens)
        except BadInputError:
            refused += 1
    assert refused > 10
