"""Service calls whose replies DDS would lose, and clients that outlive their node."""

import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from subprocess import PIPE

import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from std_msgs.msg import Empty
from std_srvs.srv import Trigger

from so101_core.errors import NodeLostError
from so101_core.job import WallClock, wait_for
from so101_core.leftovers import graph_folder
from so101_interfaces.action import PickPlace
from so101_ros.calls import Action, Service, call_until_answered
from so101_ros.runtime import So101Node, ros, spinning

pytestmark = pytest.mark.ros

CLOCK = WallClock()
COUNTER = """
import itertools
from std_srvs.srv import Trigger
from so101_ros.runtime import So101Node, run_node

class Counter(So101Node):
    def __init__(self, **options):
        super().__init__("counter", **options)
        calls = itertools.count(1)
        self.create_service(Trigger, "count", lambda *_: Trigger.Response(message=str(next(calls))))

run_node(Counter)
"""
ONLOOKER = """
import rclpy
from std_srvs.srv import Trigger

rclpy.init()
node = rclpy.create_node("onlooker")
client, replies = node.create_client(Trigger, "count"), []
while not replies:
    client.call_async(Trigger.Request()).add_done_callback(replies.append)
    rclpy.spin_once(node, timeout_sec=0.2)
input("answered\\n")
"""


@contextmanager
def caller():
    with ros() as context:
        node = So101Node("caller", context=context)
        with spinning(node):
            yield node


@pytest.fixture
def node(ros_domain):
    with caller() as node:
        yield node


@contextmanager
def program(source):
    command = [sys.executable, "-c", source]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def counting(node):
    return node.run(lambda: Service(node, Trigger, "count", "counter"))


def count(node):
    service = counting(node)
    assert wait_for(CLOCK, lambda: service.ready() or None, 60)
    return service.call(CLOCK, Trigger.Request()).message


def test_a_server_that_is_late_to_discover_a_client_acts_once_and_is_heard(node):
    with graph_folder(), program(COUNTER) as server:
        assert count(node) == "1"
        # So many announcements overflow its socket, and those behind them wait for a repeat.
        server.send_signal(signal.SIGSTOP)
        node.run(lambda: [node.create_subscription(Empty, f"t{i}", print, 1) for i in range(400)])
        server.send_signal(signal.SIGCONT)
        time.sleep(0.02)
        assert counting(node).call(CLOCK, Trigger.Request()).message == "2"


def test_a_program_that_outlives_a_graph_does_not_make_a_later_node_deaf(ros_domain):
    """Fast DDS removes a port by its name when the last sender lets go of it."""
    with ExitStack() as stack:
        with graph_folder(), program(COUNTER) as server:
            onlooker = stack.enter_context(program(ONLOOKER))
            assert onlooker.stdout.readline() == "answered\n"
            onlooker.send_signal(signal.SIGSTOP)  # or it might let go before the port is taken
            server.terminate()
            server.wait()
        later = stack.enter_context(caller())  # It takes the server's port.
        onlooker.send_signal(signal.SIGCONT)
        onlooker.communicate("\n", timeout=60)
        with graph_folder(), program(COUNTER):
            assert count(later) == "1"


def forgetful_service(node, losses, delay=0.0):
    """The requests heard by a service whose first replies are lost."""
    heard = []

    def serve(request, reply):
        time.sleep(delay)
        heard.append(request)
        reply.message = str(len(heard))
        return reply

    service = node.run(lambda: node.create_service(Trigger, "forgetful", serve))
    send = service.send_response
    service.send_response = lambda *reply: len(heard) > losses and send(*reply)
    return heard


def test_a_harmless_request_is_repeated_until_a_reply_arrives(node):
    forgetful_service(node, losses=2)
    client = node.run(lambda: node.create_client(Trigger, "forgetful"))
    assert call_until_answered(CLOCK, "caller", client, Trigger.Request(), 30).message == "3"


@pytest.mark.parametrize(("losses", "delay"), [(1, 0.0), (0, 1.2)], ids=["lost", "slow"])
def test_an_urgent_call_returns_the_reply_to_its_last_request(node, losses, delay):
    """A stop that was still on its way would end the next job."""
    heard = forgetful_service(node, losses, delay)
    service = node.run(lambda: Service(node, Trigger, "forgetful", "caller"))
    assert service.call_at_once(CLOCK, Trigger.Request()).message == "2"
    assert len(heard) == 2


def test_a_node_that_never_answers_is_named(node):
    heard = forgetful_service(node, losses=1000)
    client = node.run(lambda: node.create_client(Trigger, "forgetful"))
    with pytest.raises(NodeLostError, match="The caller node does not answer"):
        call_until_answered(CLOCK, "caller", client, Trigger.Request(), 1.0)
    assert heard


def test_a_node_that_has_ended_leaves_no_action_client_in_the_graph(node, ros_domain):
    def listeners():
        return node.count_subscribers("pick_place/_action/status")

    with ros(domain=ros_domain) as context:
        client = So101Node("client", context=context)
        client.action = Action(client, PickPlace, "pick_place", "pick_place")
        with spinning(client):
            assert wait_for(CLOCK, lambda: listeners() or None, 30)
    assert wait_for(CLOCK, lambda: not listeners() or None, 10)
