import re

import cv2
import numpy as np
import PIL.Image
import pytest

from so101_perception.tags.tag_images import tag_image

CORNERS = np.array([[30, 110], [110, 110], [110, 30], [30, 30]])


def picture(family="tag36h11"):
    """Tag 7. For tag36h11, its black square lies at CORNERS."""
    cells = tag_image(family, 7).repeat(10, 0).repeat(10, 1)
    return np.pad(cells, ((20, 20), (20, 60)), constant_values=True).astype(np.uint8) * 255


@pytest.mark.parametrize(
    "name", ["33369213973_9d9bb4cc96_c", "34085369442_304b6bafd9_c", "34139872896_defdb2f8d9_c"]
)
def test_every_tag_in_the_reference_list_is_found(cli, shared_data, name):
    path = shared_data / "apriltag/detections" / f"{name}.jpg"
    lines = path.with_suffix(".txt").read_text().splitlines()
    reference = np.array([re.findall(r"[\d.]+", line)[1:] for line in lines], float)
    found = cli("tags", "detect", path, "--json").json["detections"]
    corners = np.array([tag["corners"] for tag in found])
    misses = np.linalg.norm(reference.reshape(-1, 1, 4, 2) - corners, axis=3).max(axis=2)
    assert [tag["id"] for tag in found] == [0] * len(reference)
    assert misses.min(axis=1).max() < 0.5


def test_the_turned_tag_is_found_at_every_angle(cli, shared_data):
    paths = sorted((shared_data / "apriltag/pose").glob("*.png"))
    found = [cli("tags", "detect", path, "--json").json["detections"] for path in paths]
    assert [[tag["id"] for tag in tags] for tags in found] == [[76]] * 6


@pytest.mark.parametrize("kind", ["grey", "16 bit", "transparent", "turned by a phone", "large"])
def test_kinds_of_picture_give_the_same_corners(cli, tmp_path, kind):
    grey, path, scale = picture(), tmp_path / "a.png", 14 if kind == "large" else 1
    if kind == "16 bit":
        cv2.imwrite(str(path), grey.astype(np.uint16) * 200 + 3000)
    elif kind == "transparent":
        cv2.imwrite(str(path), np.dstack([0 * grey] * 3 + [255 - grey]))
    elif kind == "turned by a phone":
        exif = PIL.Image.Exif()
        exif[0x0112] = 6
        PIL.Image.fromarray(np.rot90(grey)).save(path := tmp_path / "a.JPG", exif=exif)
    else:
        cv2.imwrite(str(path), grey.repeat(scale, 0).repeat(scale, 1))
    (tag,) = cli("tags", "detect", path, "--json").json["detections"]
    assert tag["id"] == 7
    assert np.abs(tag["corners"] - CORNERS * scale).max() < 0.5


@pytest.mark.parametrize("axis", [0, 1])
def test_a_mirrored_picture_is_named_and_its_corners_are_where_it_shows_them(cli, tmp_path, axis):
    path, grey = tmp_path / "a.png", picture()
    cv2.imwrite(str(path), grey)
    plain = cli("tags", "detect", path, "--json")
    assert (plain.json["mirrored"], "mirrored" in plain.err) == (False, False)
    cv2.imwrite(str(path), np.flip(grey, axis))
    run = cli("tags", "detect", path, "--json")
    (tag,), expected = run.json["detections"], CORNERS.astype(float)
    expected[:, 1 - axis] = grey.shape[axis] - expected[:, 1 - axis]
    assert (tag["id"], run.json["mirrored"]) == (7, True)
    assert np.abs(tag["corners"] - expected).max() < 0.5
    assert "The picture is mirrored" in run.err


def test_another_family_is_found_when_asked_for_and_drawn(cli, tmp_path):
    path, out = tmp_path / "a.png", tmp_path / "drawn.png"
    cv2.imwrite(str(path), picture("tagStandard41h12"))
    assert "Found 0 of tag36h11" in cli("tags", "detect", path).out
    run = cli("tags", "detect", path, "--family", "tagstandard41h12", "--out", out)
    assert "Found 1 of tagStandard41h12" in run.out
    assert tuple(cv2.imread(str(out))[40, 60]) == (90, 255, 40)
    assert "is the picture itself" in cli("tags", "detect", path, "--out", path).err


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("missing", "No such file"),
        ("folder", "Is a directory"),
        ("empty", "the file is empty"),
        ("text", "not a picture"),
        (".png", "cut off or damaged"),
        (".jpg", "cut off or damaged"),
        ("tiny", "is 3x3. Resize it to 16 to 16384 pixels a side"),
        ("huge", "is 9000x9000. Resize it"),
        ("vast", "is too large. Resize it"),
    ],
)
def test_a_bad_picture_is_named_with_the_cause(cli, tmp_path, kind, message):
    path = tmp_path / "a.png"
    sides = {"tiny": 3, "huge": 9000, "vast": 90000}
    if kind == "folder":
        path.mkdir()
    elif kind in sides:
        path.write_bytes(b"P5 %d %d 255\n" % (sides[kind], sides[kind]) + bytes(9))
    elif kind.startswith("."):
        whole = cv2.imencode(kind, picture())[1].tobytes()
        path.write_bytes(whole[: len(whole) * 2 // 3])
    elif kind != "missing":
        path.write_text("words" * (kind == "text"))
    run = cli("tags", "detect", path, "--json")
    assert run.status == 2
    assert run.json["error"]["message"].startswith(str(path))
    assert message in run.err
