import random

import pytest

from so101_core.config import load_config
from so101_core.config_file import MAX_BYTES
from so101_core.errors import BadInputError
from so101_core.resources import resource


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.yaml"


@pytest.fixture
def load(path):
    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    return load


def test_a_file_changes_only_the_keys_it_gives(load):
    expected = load_config().model_dump()
    expected["cameras"]["wrist"]["rate"] = 15
    assert load("cameras: {wrist: {rate: 15}}").model_dump() == expected


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n...\n", "arm:\n", "version: 1.0"])
def test_a_file_that_says_nothing_gives_the_defaults(load, text):
    assert load(text) == load_config()


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfplate:\n  thickness: 0.001\n",
        b"plate:\r\n  thickness: 0.001\r\n",
        "plate:\r\n  thickness: 0.001\r\n".encode("utf-16"),
        "PLATE:\n  Thickness: 0.001",
        "plate: {thickness: 1e-3}",
        "plate: {thickness: .001}",
        "plate: {thickness: '0.001'}",
        '{"plate": {"thickness": 1E-3}}',
    ],
)
def test_spellings_of_one_value_agree(load, content):
    assert load(content).plate.thickness == 0.001


def test_two_names_for_one_camera_are_refused(load, path):
    (path.parent / "camera").symlink_to("/dev/video0")
    with pytest.raises(BadInputError, match="different cameras"):
        load("cameras: {wrist: {device: /dev/video0}, overhead: {device: camera}}")


def test_a_path_may_be_text(load, path):
    assert load("arm: {p_gain: 20}") == load_config(str(path))


def test_names_and_whole_numbers_are_read_as_people_write_them(load):
    config = load(
        "arm: {model: SO-101, baud_rate: 5e5, p_gain: 012}\ntags: {family: TAGSTANDARD41H12}\n"
        "cube: {tag_size: 0.016}"
    )
    assert (config.arm.model, config.tags.family) == ("so101", "tagStandard41h12")
    assert (config.arm.baud_rate, config.arm.p_gain) == (500_000, 12)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cube: {size: 30}", "cube.size is '30'. Allowed: a number from 0.02 to 0.045."),
        ("cube:\n  size: 0,03", "cube.size is '0,03'. Allowed: a number from"),
        ("cube: {size: 30 mm}", "cube.size is '30 mm'. Allowed: a number from"),
        ("cube: {size: nan}", "cube.size is 'nan'. Allowed: a number from"),
        ("cube: {size: yes}", "cube.size is 'yes'. Allowed: a number from"),
        ("cube:\n  size:", "cube.size is empty. Allowed: a number from"),
        ("arm: {p_gain: 16.5}", "arm.p_gain is '16.5'. Allowed: a whole number from 8 to 48."),
        ("arm: {p_gain: {a: 1}}", "Allowed: a whole number from 8 to 48."),
        ("pick: {by_sight: maybe}", "pick.by_sight is 'maybe'. Allowed: true or false."),
        ("arm: {model: so102}", "arm.model is 'so102'. Allowed: 'so101' or 'so100'."),
        ("tags: {family: aruco}", "Allowed: 'tag36h11' or 'tagStandard41h12'."),
        ("plate: 0.1", "plate is '0.1'. Allowed: a section with the keys size, thickness."),
        ("table: {centre: [0.2]}", "table.centre is '[0.2]'. Allowed: a list of 2 numbers from"),
        ("table: {centre: [9, 0]}", "that is '9'. Allowed: a list of 2 numbers from -0.5 to 0.5."),
        ("table: {tag_ids: [7, 8, 9, 1.5]}", "'1.5'. Allowed: a list of 4 whole numbers."),
        ("arm: {home: [0, 0, 9, 0, 0]}", "a list of 5 numbers; elbow_flex may be from -1.69 to"),
        ("arm: {speed: 3, max_speed: 2}", "arm.speed may be at most arm.max_speed (2.0)."),
        ("arm: {p_gain: 8, soft_gain: 9}", "arm.soft_gain may be at most arm.p_gain (8)."),
        ("arm: {park: [0, 0, 0, 0, 0]}", "arm.park must be folded"),
        ("arm: {baud_rate: 100000}", "one that a servo has: 1000000, 500000"),
        ("table: {tag_ids: [0, 7, 8, 9]}", "must be ten different ids from 0 to 586."),
        ("cube: {size: 0.04}\npick: {jaw_opening: 0.4}", "pick.jaw_opening must be at least 0.4"),
        ("cube: {tag_size: 0.03}", "cube.tag_size may be at most 0.024"),
        ("table: {center: [0, 0]}", "unknown key 'table.center'. Did you mean 'centre'?"),
        ("plate: {colour: red}", "unknown key 'plate.colour'. Allowed here: size, thickness."),
        ("arm:\np_gain: 20", "Check its indentation: there is arm.p_gain."),
        ("arm.p_gain: 20", "Put each part of it on a line of its own"),
        ("cube: {size: 0.03}\nCube: {}", "line 2: 'cube' is given twice. Keep one."),
        ("cube:\n\tsize: 0.03", "line 2: not valid YAML"),
        ("- cube", "expected one set of 'key: value' lines"),
        ("cube: {}\n---\nplate: {}", "expected one set of 'key: value' lines"),
        ("cube: &a {}\nplate: *a", "aliases (*a) are not read"),
        ("cube: " + "[" * 5000, "values may nest at most 8 deep."),
        (b"# 30 \xb5m\ncube: {}", "save as UTF-8"),
        ("cameras: {wrist: {device: 0}}", "wrist.device is '0'. Allowed: a path from 'so101 cam"),
        ("cameras: {wrist: {intrinsics: [a]}}", "Allowed: a path of at most 1024 characters"),
        ("cameras: {wrist: {intrinsics: ~no-such-user/a}}", "home folder that does not exist"),
        (
            "cameras: {wrist: {device: /dev/video0}, overhead: {device: /dev/video0}}",
            "must be different cameras.",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_the_key_and_what_is_allowed(load, path, text, message):
    with pytest.raises(BadInputError) as raised:
        load(text)
    assert str(raised.value).startswith(str(path))
    assert message in str(raised.value)


def test_each_mistake_gets_one_line_up_to_ten(load):
    with pytest.raises(BadInputError) as two:
        load("cube: {size: 1}\ntable: {centre: [a, b]}")
    with pytest.raises(BadInputError) as many:
        load("".join(f"key{n}: 1\n" for n in range(500)))
    assert [len(str(raised.value).splitlines()) for raised in (two, many)] == [2, 10]


def test_another_version_is_the_only_complaint(load, path):
    with pytest.raises(BadInputError) as raised:
        load("version: 2\nconveyor: {speed: 1}")
    assert str(raised.value) == (
        f"{path}: version is '2'. Allowed: 1, which is the only version that this so101 reads."
    )


def test_the_size_limit_is_exact(load):
    assert load("#" * MAX_BYTES) == load_config()
    with pytest.raises(BadInputError, match="at most 64 KiB"):
        load("#" * (MAX_BYTES + 1))


def test_a_path_that_is_no_file_is_explained(tmp_path):
    with pytest.raises(BadInputError, match=r"absent\.yaml: No such file.*Name a readable YAML"):
        load_config(tmp_path / "absent.yaml")
    with pytest.raises(BadInputError, match="Is a directory"):
        load_config(tmp_path)


def test_camera_paths_start_at_the_file_or_at_home_and_keep_their_links(
    load, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "by-id").symlink_to(tmp_path / "video0")
    cameras = load("cameras: {wrist: {device: by-id, intrinsics: ~/wrist.yaml}}").cameras
    assert cameras.wrist.device == str(tmp_path / "by-id")
    assert cameras.wrist.intrinsics == str(tmp_path / "home/wrist.yaml")
    assert cameras.overhead.device == cameras.overhead.intrinsics == ""


def test_no_damage_to_a_file_gives_a_traceback(load, path):
    rng = random.Random(0)
    lines = resource("config/so101.yaml").read_bytes().splitlines(keepends=True)
    pieces = [
        *(bytes([byte]) for byte in b"[]{}:,-#&*!|>'\"%@?~\t\n\x00\xff"),
        *(b" !!" + tag + b" " for tag in (b"bool", b"timestamp", b"binary", b"set", b"null")),
        *(b'"\\ud800"', b'"\\0"', b"1e999", b"9" * 5000, b"2026-13-45", b"<<", b"{a: b}", b"[]"),
    ]
    accepted, messages = 0, []
    for _ in range(200):
        start = rng.choice([n for n, line in enumerate(lines) if line[:1].isalpha()])
        damaged = lines[start : start + rng.randint(1, 8)]
        at = rng.randrange(len(damaged))
        key, _, value = damaged[at].partition(b":")
        piece, cut = rng.choice(pieces), rng.randrange(len(damaged[at]))
        damaged[at] = rng.choice(
            [
                key + b": " + piece + b"\n",
                key + b": " + piece + value,
                piece + b":" + value,
                damaged[at][:cut] + piece + damaged[at][cut:],
            ]
        )
        try:
            load(b"".join(damaged))
            accepted += 1
        except BadInputError as error:
            messages.append(str(error))
    assert 0 < accepted < 100
    assert all(text.startswith(str(path)) and len(text.encode()) < 4000 for text in messages)
