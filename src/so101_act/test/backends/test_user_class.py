"""A user's class, from its name to its goals. No arm is needed."""

import json
import multiprocessing
import random
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from so101_act.backends.registry import load_policy
from so101_act.backends.user_code import UserCodeError
from so101_act.policy import Observation
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError

SAMPLE = Observation(np.arange(6.0), {})
ECHO = "class Mine:\n    def predict(self, observation):\n        return observation.state\n"


@pytest.fixture(autouse=True)
def _own_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in repr(vars(module).get("__spec__")):
            del sys.modules[name]


@pytest.fixture
def write(tmp_path):
    def write(code, name="mine.py"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(code))
        return path

    return write


def goals(controller="mine:Mine"):
    return load_policy(RolloutRequest(controller=controller)).make(SAMPLE, print).predict(SAMPLE)


def test_predict_is_enough_and_the_rest_is_as_in_our_datasets(write):
    path, loaded = write(ECHO), load_policy(RolloutRequest(controller="mine:Mine"))
    assert (loaded.metadata.units, loaded.metadata.fps, loaded.cameras) == ("degrees", 30, None)
    assert (loaded.kind, loaded.source, loaded.metadata.start) == ("mine:Mine", path, None)
    asked = load_policy(RolloutRequest(controller="mine:Mine", units="percent", fps=60)).metadata
    assert (asked.units, asked.fps) == ("percent", 60)


@pytest.mark.parametrize(
    ("given", "cameras"),
    [
        ("'front'", {"front": None}),
        ("['front', 'top']", {"front": None, "top": None}),
        ("{'front': [64, 48]}", {"front": (64, 48)}),
        ("()", {}),
    ],
)
def test_it_may_describe_itself(write, given, cameras):
    attributes = "units, fps, task, inference_seconds = 'percent', 10, 'Wave', 0.3"
    write(
        f"import numpy\n{ECHO}    cameras = {given}\n    {attributes}\n"
        "    start_pose = numpy.ones(6)"
    )
    loaded = load_policy(RolloutRequest(controller="mine:Mine"))
    metadata = loaded.metadata
    assert (loaded.cameras, loaded.cost.seconds) == (cameras, 0.3)
    assert (metadata.units, metadata.fps, metadata.tasks) == ("percent", 10, ["Wave"])
    assert metadata.start == [1] * 6


@pytest.mark.parametrize(
    ("returned", "rows"), [("list(range(6))", 1), ("[tuple(range(6))] * 4", 4), ("[state]", 1)]
)
def test_a_row_or_a_chunk_will_do(write, returned, rows):
    write(f"class Mine:\n def predict(self, seen):\n  state = seen.state\n  return {returned}")
    assert goals().tolist() == [[0, 1, 2, 3, 4, 5]] * rows


@pytest.mark.parametrize("module", ["lab/mine.py", "lab.mine", "{folder}/lab/mine.py"])
def test_the_module_is_found_by_path_or_by_name(write, tmp_path, module):
    write(ECHO, "lab/mine.py")
    assert goals(f"{module.format(folder=tmp_path)}:Mine").shape == (1, 6)


def test_a_file_imports_its_neighbours_and_may_hold_dataclasses(write):
    write(ECHO, "lab/neighbour.py")
    code = """
        from __future__ import annotations
        from dataclasses import dataclass
        import neighbour
        @dataclass
        class Mine(neighbour.Mine):
            gain: float = 1.0
    """
    write(code, "lab/mine.py")
    assert goals("lab/mine.py:Mine").shape == (1, 6)


def test_a_file_with_a_librarys_name_is_run_and_does_not_replace_the_library(write):
    write(ECHO, "random.py")
    assert goals("random:Mine").shape == (1, 6)
    assert sys.modules["random"] is random


def test_no_rollout_inherits_anothers_globals(write):
    write("seen = []\nclass Mine:\n def predict(s, o):\n  seen.append(o)\n  return [len(seen)] * 6")
    assert [goals()[0, 0], goals()[0, 0]] == [1, 1]


def test_a_spawned_worker_finds_it_and_its_error_comes_back_whole(write):
    path = write("x = 1\nraise OSError('No weights')")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        error = pool.submit(load_policy, RolloutRequest(controller="mine:Mine")).exception()
    assert (error.file, error.line) == (str(path), 2)
    assert str(error).count("mine.py, line 2") == 1


def test_what_it_prints_stays_out_of_the_json(write, capsys):
    write(f"print('imported')\n{ECHO.replace('return', 'print(1); return')}")
    goals()
    assert capsys.readouterr() == ("", "imported\n1\n")


PREDICT = "import json\nclass Mine:\n  def predict(self, observation):\n    "


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\ndef broken(:", 2, "raised SyntaxError"),
        ("\n\nimport no_such_library", 3, "No module named 'no_such_library'"),
        ("import sys\nsys.exit(3)", 2, "SystemExit: 3"),
        ("class Other:\n  def predict(self): ...", 0, "no class 'Mine'. Name one of: Other"),
        ("\nclass Mine: ...", 2, "Mine has no predict"),
        ("\nclass Mine:\n  def __init__(self, weights): ...", 2, "built without arguments"),
        ("class Mine:\n  def __init__(self):\n    open('w.npy')", 3, "FileNotFoundError"),
        ("class Mine:\n  def predict(self): ...", 2, "given one argument"),
        (f"{ECHO}    units = 'radians'", 1, "Mine.units is not valid.*'degrees' or 'percent'"),
        (f"{ECHO}    fps = 0", 1, "Mine.fps is not valid"),
        (f"{ECHO}    cameras = {{'wrist': 3}}", 1, "Mine.cameras is not valid"),
        (f"{ECHO}    start_pose = [0] * 5", 1, "Give six numbers"),
        (f"{PREDICT}return json.loads('{{')", 4, "Mine.predict raised JSONDecodeError"),
        (f"{PREDICT}return helper()\ndef helper():\n  return 1 / 0", 6, "ZeroDivisionError"),
        (f"{PREDICT}pass", 3, "returned None"),
        (f"{PREDICT}return {{'gripper': 3}}", 3, "returned {'gripper': 3}"),
        (f"{PREDICT}return [[0] * 6, [0]]", 3, "Return six numbers"),
        (f"{PREDICT}return [0] * 5", 3, r"the shape \(5,\)"),
        (f"{PREDICT}return [[[0] * 6]]", 3, r"the shape \(1, 1, 6\)"),
        (f"{PREDICT}return observation.state[None][:0]", 3, r"the shape \(0, 6\)"),
        (f"{PREDICT}return [0, 0, float('nan'), 0, 0, 0]", 3, "NaN for elbow_flex"),
    ],
)
def test_a_fault_is_placed_in_the_users_file(write, code, line, words):
    path = write(code)
    with pytest.raises(UserCodeError, match=words) as fault:
        goals()
    assert (fault.value.file, fault.value.line or 0) == (str(path), line)
    assert str(fault.value).startswith(str(path))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"controller": "absent:Mine"}, "There is no module 'absent'"),
        ({"controller": "absent.deeper:Mine"}, "There is no module 'absent.deeper'"),
        ({"controller": "absent.py:Mine"}, "There is no file .*absent.py"),
        ({"controller": "../absent:Mine"}, "a path that ends in .py"),
        ({"controller": "mine"}, "Give MODULE:CLASS"),
        ({"controller": "mine:"}, "Give MODULE:CLASS"),
        ({"controller": "mine:Mine", "checkpoint": "run"}, "Leave out --checkpoint"),
    ],
)
def test_a_wrong_name_is_explained(settings, words):
    with pytest.raises(BadInputError, match=words):
        load_policy(RolloutRequest(**settings))


def test_another_type_of_checkpoint_asks_for_lerobot(write, tmp_path, monkeypatch):
    monkeypatch.setenv("SO101_LEROBOT", str(tmp_path))
    monkeypatch.delenv("SO101_POLICY_SERVER", raising=False)
    write(json.dumps({"type": "diffusion"}), "config.json")
    with pytest.raises(BadInputError, match="type is 'diffusion', which LeRobot must run"):
        load_policy(RolloutRequest(tmp_path))
