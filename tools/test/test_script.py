"""The so101 script, in the workspace that it has already set up."""

import json
import os
import re
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd=None, **variables):
    return subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True, check=False
    )


def so101(*arguments, **options):
    return run(ROOT / "so101", *arguments, **options)


@pytest.fixture
def checkout(tmp_path):
    """A copy of the script with two bare packages, not set up."""
    root = tmp_path / "checkout"
    for folder in ("tools", "requirements", "fallback_msgs/tf2_msgs", "src/so101_interfaces"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("so101", "colcon.meta"):
        shutil.copy(ROOT / file, root)
    return root


def ask(checkout, command, **variables):
    """What a command prints once workspace.sh is sourced."""
    script = f'set -eu; root=$1; . "$root/tools/workspace.sh"; {command}'
    result = run("bash", "-c", script, "-", checkout, **{"AMENT_PREFIX_PATH": ""} | variables)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_exec_keeps_the_folder_the_output_and_the_exit_status(tmp_path):
    result = so101("exec", "sh", "-c", "pwd -P; exit 7", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (7, f"{tmp_path.resolve()}\n")


def test_exec_without_a_command_shows_its_usage():
    result = so101("exec")
    assert (result.returncode, result.stdout) == (2, "")
    assert "exec needs a command" in result.stderr


def test_exec_names_an_unknown_command():
    result = so101("exec", "no-such-command")
    assert result.returncode == 127
    assert "no command 'no-such-command'" in result.stderr


@pytest.mark.parametrize("passes", [True, False])
def test_json_is_alone_on_standard_output(tmp_path, passes):
    (tmp_path / "test_one.py").write_text(f"def test_one():\n    assert {passes}\n")
    result = so101("test", "--json", "test_one.py", cwd=tmp_path)
    report = json.loads(result.stdout)
    assert report["passed"] is passes
    assert [step["name"] for step in report["steps"]] == ["pytest"]
    assert result.returncode == (0 if passes else 1)


SHARED = """
import os, pathlib, time, pytest

def note(name):
    with open("ran", "a") as file:
        print(name, os.getpid(), file=file)

@pytest.mark.parametrize("n", range(2))
def test_meet(n):
    note(f"meet{n}")
    deadline = time.monotonic() + 30
    while pathlib.Path("ran").read_text().count("meet") < 2:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert os.environ["FAILING"] != str(n)
"""
WHOLE = """
import pytest

@pytest.fixture(scope="module")
def seen():
    return []

@pytest.mark.parametrize("n", range(20))
def test_in_order(seen, n):
    seen.append(n)
    assert seen == list(range(n + 1))
"""


@pytest.mark.parametrize("failing", ["", "0", "1"])
def test_two_lanes_run_each_test_once_and_fail_if_either_does(tmp_path, failing):
    (tmp_path / "test_shared.py").write_text(SHARED)
    (tmp_path / "test_whole.py").write_text(WHOLE)
    result = so101("test", "--lanes", "2", ".", cwd=tmp_path, FAILING=failing)
    names, processes = zip(
        *map(str.split, (tmp_path / "ran").read_text().splitlines()), strict=True
    )
    assert (sorted(names), len(set(processes))) == (["meet0", "meet1"], 2)
    assert sum(map(int, re.findall(r"(\d+) passed", result.stdout))) == 22 - bool(failing)
    assert result.returncode == bool(failing)


def test_a_bad_count_of_lanes_is_refused():
    result = so101("test", "--lanes", "0")
    assert (result.returncode, "--lanes takes a number from 1 to 8" in result.stderr) == (2, True)


def test_a_wrong_python_is_refused_by_name(checkout):
    result = run(checkout / "so101", "exec", "true", SO101_PYTHON="/no/such/python")
    assert (result.returncode, result.stdout) == (2, "")
    assert "SO101_PYTHON is '/no/such/python'" in result.stderr


def test_a_new_message_or_a_move_calls_for_setting_up_and_a_new_module_does_not(checkout):
    before = ask(checkout, "all_inputs")
    (checkout / "src/so101_interfaces/module.py").touch()
    assert ask(checkout, "all_inputs") == before

    (checkout / "src/so101_interfaces/msg/New.msg").touch()
    with_message = ask(checkout, "all_inputs")
    assert with_message != before

    assert ask(checkout.rename(checkout.with_name("moved")), "all_inputs") != with_message


def test_a_fallback_is_built_only_where_the_real_package_is_absent(checkout, tmp_path):
    index = tmp_path / "ros/share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "rclpy").touch()
    sourced = {"AMENT_PREFIX_PATH": str(tmp_path / "ros")}
    assert "tf2_msgs" in ask(checkout, 'echo "${packages[@]}"', **sourced)

    (index / "tf2_msgs").touch()
    assert "tf2_msgs" not in ask(checkout, 'echo "${packages[@]}"', **sourced)


def test_the_lock_meets_the_wheels_requirements():
    tomllib = pytest.importorskip("tomllib")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirement in map(Requirement, project["dependencies"]):
        if requirement.marker is None or requirement.marker.evaluate():
            assert version(requirement.name) in requirement.specifier, "run tools/lock.sh"


def test_no_lock_names_an_index():
    for lock in (ROOT / "requirements").glob("*.txt"):
        assert not re.search(r"://|index-url|find-links", lock.read_text()), lock.name
