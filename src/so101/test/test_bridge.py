"""What LeRobot's plugin gets. benchmarks/lerobot_commands.py runs LeRobot itself on it."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection

import pytest

from so101.jobs.bridge import serve
from so101.target import Target
from so101_core import messages
from so101_core.errors import BadInputError
from so101_hardware.bus.sts3215 import TORQUE_ENABLE


@contextmanager
def bridged():
    ours, theirs = (Connection(end.detach()) for end in socket.socketpair())

    def ask(what, **fields):
        messages.send(ours, {"do": what, **fields})
        return messages.receive(ours)

    def work():
        with Target(sim=True).open() as session, theirs:
            serve(session, theirs, {"wrist": (64, 48)}, "degrees", 30, print)
            return [servo.get(TORQUE_ENABLE) for servo in session.twin.plant.servos]

    with ThreadPoolExecutor(1) as thread, ours:
        yield ask, thread.submit(work), ours


def test_a_far_first_goal_is_approached_slowly_and_the_arm_holds_if_lerobot_dies():
    with bridged() as (ask, served, link):
        assert ask("describe")[0]["views"] == ["wrist"]
        ask("connect")
        assert ask("describe")[0]["views"] == ["wrist"]  # lerobot-teleoperate asks this late
        seen, pictures = ask("observe")
        assert pictures["wrist"].shape == (48, 64, 3)
        start = seen["joints"]["shoulder_pan.pos"]
        for _ in range(20):
            sent = ask("act", joints={"shoulder_pan.pos": start + 60})[0]["joints"]
        assert 0.5 < sent["shoulder_pan.pos"] - start < 20 * 1.0
        link.close()
        assert served.result() == [1] * 6


def test_it_parks_on_request():
    with bridged() as (ask, served, _):
        ask("connect")
        ask("disconnect", park=True)
        assert served.result() == [0] * 6


@pytest.mark.parametrize("goals", [{"elbow.pos": 1.0}, {"gripper.pos": float("nan")}])
def test_a_bad_action_ends_it_with_the_reason(goals):
    with bridged() as (ask, served, _):
        ask("connect")
        answer, _ = ask("act", joints=goals)
        with pytest.raises(BadInputError) as raised:
            served.result()
    assert answer["error"] == str(raised.value)
