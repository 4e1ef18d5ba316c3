"""No job goes on, or begins, after a stop, a closed tab or Ctrl-C."""

import threading
import time
from contextlib import closing

import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from fake_graph import eventually
from graph_scenarios import GraphProbe

from so101.ros.session import GraphSession
from so101_act.rollout.request import RolloutRequest
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import StoppedError
from so101_interfaces.action import RunPolicy
from so101_ros.calls import Action
from so101_ros.convert import raise_unless_success
from so101_ros.jobs import JobServer
from so101_web.commands import Pick
from so101_web.dispatcher import Dispatcher
from so101_web.library.folders import Folders
from so101_web.ros.page import graph_of

pytestmark = pytest.mark.ros


@pytest.fixture(scope="module")
def probe():
    with private_graph(TwinOptions("ideal", 3), None, print) as (_, client):
        yield GraphProbe(client)


def test_a_closed_tab_ends_the_pick_that_it_began(probe, tmp_path):
    with (
        GraphSession(probe.client) as session,
        graph_of(session, Folders(tmp_path), RolloutRequest()) as graph,
        closing(Dispatcher(graph.controls, print)) as dispatcher,
    ):
        dispatcher.take("tab", Pick(do="pick"))
        eventually(lambda: probe.servos and probe.servos.mover)
        dispatcher.leave("tab")
        assert eventually(lambda: dispatcher.state()["results"].get("pick"))["code"] == "cancelled"
        eventually(lambda: not probe.servos.mover)
        probe.assert_holds()
        assert not session.verdict()["lifted"]


def test_a_goal_that_its_watch_has_cancelled_is_over_before_the_next_is_sent(probe):
    node, log = probe.client, []

    def compute(_handle, job, _result):
        log.append("began")
        try:
            job.sleep(60)
        finally:
            time.sleep(0.5)
            log.append("ended")

    def watch():
        if log:
            raise StoppedError

    node.run(lambda: JobServer(node, RunPolicy, "slow_to_end", compute))
    action = node.run(lambda: Action(node, RunPolicy, "slow_to_end", "test", winding_up=30))
    with pytest.raises(StoppedError):
        action.call(node.wall, RunPolicy.Goal(), 60, watch)
    assert log == ["began", "ended"]


def test_a_stop_ends_a_goal_that_has_not_claimed_the_arm_yet(probe):
    node, stopped = probe.client, threading.Event()

    def load(_handle, job, _result):
        node.stop()
        stopped.set()
        job.sleep(5)
        return "It would now move the arm."

    node.run(lambda: JobServer(node, RunPolicy, "slow_to_load", load))
    eventually(lambda: node.count_publishers("stopped"))
    action = node.run(lambda: Action(node, RunPolicy, "slow_to_load", "test"))
    result = action.call(node.wall, RunPolicy.Goal(), 60)
    assert stopped.is_set()
    with pytest.raises(StoppedError):
        raise_unless_success(result.outcome)
