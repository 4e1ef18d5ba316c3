"""A job on a real port names all that it lacks in one error, and leaves the arm untouched."""

import re
import sys
from contextlib import closing

import pytest

from so101.jobs import readiness
from so101.session.port import PortSession
from so101.session.twin import twin_session
from so101.target import Target
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

CAMERAS = [
    f"cameras.{n}.{key} is not set"
    for n in ("wrist", "overhead")
    for key in ("device", "intrinsics")
]


@pytest.fixture
def arm(monkeypatch):
    """A twin's bus, which commands take for a real port's."""
    with twin_session(Target(sim=True, profile="ideal")) as twin:
        monkeypatch.setattr(PortSession, "link", lambda _session: twin.link())
        with closing(ServoBus(twin.link())) as bus:
            before = bus.read(sts.TORQUE_ENABLE, SERVO_IDS)
            yield bus
            assert bus.read(sts.TORQUE_ENABLE, SERVO_IDS) == before


def listed(run):
    return re.findall(r"^  \d+\. (.*)", run.err, re.MULTILINE)


@pytest.mark.usefixtures("arm")
@pytest.mark.parametrize(
    ("command", "lacks"),
    [
        (["pick"], CAMERAS),
        (["pick", "--open-loop"], CAMERAS[2:]),
        (["pick", "red brick"], [*CAMERAS, "aligned"]),
        (["record", "--out", "new", "--episodes", 1], CAMERAS),
        (["learn", "--out", "new"], [*CAMERAS, "aligned", "needs torch"]),
    ],
)
def test_all_that_is_missing_is_named_once(cli, tmp_path, monkeypatch, command, lacks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("so101.learning.loop.find_spec", lambda _name: None)
    run = cli(*command, "--port", "arm")
    assert [sum(lack in line for line in listed(run)) for lack in lacks] == [1] * len(lacks), run
    assert (run.status, len(listed(run)), list(tmp_path.iterdir())) == (2, len(lacks), [])
    assert "'so101 setup --port arm'" in run.err


def test_the_calibration_and_an_extra_are_on_the_list(cli, arm, monkeypatch):
    arm.write(sts.MIN_POSITION, SERVO_IDS[0], 0)
    arm.write(sts.MAX_POSITION, SERVO_IDS[0], 4095)
    monkeypatch.setattr(readiness, "find_spec", lambda _name: None)
    monkeypatch.setitem(sys.modules, "torch", None)
    run = cli("pick", "toy giraffe", "--port", "arm")
    assert "'so101 calibrate --port arm'" in run.err
    assert "install the extra" in listed(run)[-1]


def test_a_port_that_is_not_there_is_on_the_list(cli):
    run = cli("pick", "--port", "nowhere")
    assert (len(listed(run)), run.err.count("Cannot open nowhere")) == (5, 1)
