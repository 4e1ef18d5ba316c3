"""Fixtures for the tests of every package."""

import importlib.util
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())
pytest.register_assert_rewrite("graph_scenarios")


@dataclass(frozen=True)
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _own_folders(tmp_path_factory, monkeypatch):
    """No test reads the user's calibrations, or stops the user's arm."""
    for variable in ("XDG_DATA_HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path_factory.mktemp("x")))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests share their twins' alignments, and none with the user."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def config():
    from so101_core.config import load_config

    return load_config()


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parent.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's files are not beside the checkout, in ../shared/data")
    return folder


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""
    from so101_bringup.cli import run

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return call


@pytest.fixture
def ros_domain(monkeypatch):
    """A DDS domain of this test's own, on loopback."""
    if not all(map(importlib.util.find_spec, ("rclpy", "so101_interfaces"))):
        pytest.skip("needs ROS 2 and the built interfaces")
    from so101_bringup.graph.private import private_domain

    with private_domain() as domain:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
        yield domain
