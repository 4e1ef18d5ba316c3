"""One graph to a namespace, on this computer alone, and nothing left of it after a kill."""

import ipaddress
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import yaml
from test_processes import started

from so101_bringup.graph.nodes import node_environment
from so101_bringup.graph.start import sole_graph
from so101_core.errors import BusyError
from so101_core.folders import runtime_folder
from so101_core.leftovers import SHARED_MEMORY
from so101_core.resources import resource
from so101_ros.dds import NETWORK, dds_environment
from so101_ros.graph_lock import lock_graph

pytestmark = pytest.mark.ros
UP = "up", "--sim", "--no-act"
DDS_VARIABLES = list(dds_environment(network=False))
AS_SOURCED = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}


def as_in_a_sourced_shell(patch):
    for name in DDS_VARIABLES:
        patch.setenv(name, "")  # so that it is put back afterwards, even if it was not set
        patch.delenv(name)
    patch.setenv(*next(iter(AS_SOURCED.items())))


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    """Two `up`s at once, and a third 2 s later. Yields those that run, and those that ended."""
    pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
    from so101_bringup.graph.private import private_domain

    with private_domain() as domain, pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        as_in_a_sourced_shell(patch)
        patch.setenv("ROS_DOMAIN_ID", str(domain))
        for name in ("XDG_DATA_HOME", "XDG_RUNTIME_DIR", "TMPDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("x")))
        patch.setattr(tempfile, "tempdir", os.environ["TMPDIR"])
        ups = []
        for pause in (0, 2, 0):
            ups.append(stack.enter_context(started(tmp_path_factory.mktemp("up"), *UP)))
            time.sleep(pause)
        deadline = time.monotonic() + 240
        while any(up.head.poll() is None and "Ready." not in up.log.read_text() for up in ups):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        running = [up for up in ups if up.head.poll() is None]
        yield running, [up for up in ups if up not in running], runtime_folder()


def open_files(pids):
    names = set()
    for descriptor in (path for pid in pids for path in Path(f"/proc/{pid}/fd").glob("*")):
        with suppress(OSError):
            names.add(str(descriptor.readlink()))
    return names


def bound_addresses(pids):
    """Of these processes' internet sockets."""
    own, addresses = open_files(pids), []
    for table in Path("/proc/net").glob("*"):
        if table.name in ("udp", "udp6", "tcp", "tcp6"):
            rows = (line.split() for line in table.read_text().splitlines()[1:])
            addresses += [row[1].partition(":")[0] for row in rows if f"socket:[{row[9]}]" in own]
    return [str(ipaddress.ip_address(bytes.fromhex(text)[::-1])) for text in addresses]


def test_of_ups_started_together_or_2_s_apart_one_runs(race, cli):
    running, ended, _ = race
    assert (len(running), len(ended)) == (1, 2)
    for up in ended:
        status, _, log = up.end()
        assert (status, "graph runs here already" in log, "[twin]" in log) == (1, True, False)
    assert cli("live", "--sim", "--json").json["error"]["code"] == "busy"


def test_a_driver_started_by_hand_does_not_join_a_graph(race):
    command = [
        sys.executable,
        "-m",
        "so101_hardware.ros.driver_node",
        "--ros-args",
        "-p",
        "port:=none",
    ]
    second = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (second.returncode, "graph runs here already" in second.stderr) == (1, True)


def test_up_has_only_loopback_sockets_although_ros_exports_subnet(race):
    (up,), _, _ = race
    nodes = set(up.alive()) - {up.head.pid}  # `up` itself leaves the graph once that is ready
    assert {frozenset(bound_addresses([pid])) for pid in nodes} == {frozenset({"127.0.0.1"})}


def test_a_client_has_only_loopback_sockets_although_ros_exports_subnet(ros_domain, monkeypatch):
    as_in_a_sourced_shell(monkeypatch)
    program = "from so101.ros.client import connected\nwith connected(): input('joined\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as client:
        assert client.stdout.readline() == "joined\n"
        addresses = set(bound_addresses([client.pid]))
        client.communicate("\n", timeout=60)
    assert addresses == {"127.0.0.1"}


def test_the_next_start_clears_what_a_killed_graph_left_and_nothing_else(race, monkeypatch):
    (up,), _, sockets = race
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(sockets.parent))
    temporary, pids = Path(tempfile.gettempdir()), up.alive()
    names = {name[:-3] for name in open_files(pids) if name.startswith(f"{SHARED_MEMORY}/")}

    # Ports from 7000 are shared among domains, so another test's graph may take them at any time.
    names = {name for name in names if not re.search(r"port7\d{3}$", name)}

    def left():
        shared = [p for name in names for p in SHARED_MEMORY.glob(f"*{Path(name).name}*")]
        return {*shared, *temporary.glob("so101-*/*"), *sockets.iterdir()}

    living = left()
    assert len(names) >= 2 * (len(pids) - 1)  # a segment and a port for each node
    with sole_graph("another"):
        assert left() > living
    for pid in pids:
        os.kill(pid, signal.SIGKILL)
    up.end()
    while any(len(list(Path(f"/proc/{pid}/task").glob("*"))) > 1 for pid in pids):
        time.sleep(0.05)  # A process's last thread closes its files.
    time.sleep(0.5)
    # Another test's start may clear the shared memory by now, but not this test's own folders.
    assert left() >= {path for path in living if path.parent != SHARED_MEMORY} != set()
    (users := temporary / "so101-notes").mkdir()
    (users / "mine").touch()
    with ExitStack() as stack:
        # A dead segment of another program's.
        for suffix in ("", "_el"):
            (foreign := SHARED_MEMORY / f"fastrtps_{os.getpid():016x}{suffix}").touch()
            stack.callback(foreign.unlink)
        with sole_graph(""):
            pass
        assert (left(), foreign.exists()) == ({users / "mine"}, True)


def test_a_lock_covers_one_namespace_in_one_domain(ros_domain):
    with sole_graph("/left"), sole_graph("right"), ExitStack() as stack:
        stack.enter_context(lock_graph("starter", "left", 1000 + ros_domain))
        with pytest.raises(BusyError, match="give this one a --namespace"), sole_graph("left"):
            pass
    with lock_graph("driver", "/left", ros_domain), pytest.raises(BusyError), sole_graph("left"):
        pass


def test_a_demo_keeps_out_of_the_domain_of_the_users_graph(ros_domain):
    from so101_bringup.graph.private import private_domain

    with private_domain() as users:
        lock = lock_graph("driver", "", users)
    with lock, private_domain() as demos:
        assert demos != users


@pytest.mark.parametrize("text", ["233", "010", "-1", "x"])
def test_a_wrong_domain_is_named(cli, ros_domain, monkeypatch, text):
    monkeypatch.setenv("ROS_DOMAIN_ID", text)
    run = cli(*UP)
    assert (run.status, f"ROS_DOMAIN_ID is '{text}'" in run.err) == (2, True)


@pytest.mark.parametrize("verb", ["up", "live", "pick", "home", "stop", "soft", "doctor", "run"])
def test_the_network_argument_leaves_dds_to_the_users_settings(cli, monkeypatch, verb):
    as_in_a_sourced_shell(monkeypatch)
    assert node_environment()["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "SYSTEM_DEFAULT"
    assert cli(verb, "--network", "surplus").status == 2  # so nothing starts
    assert {k: v for k, v in node_environment().items() if k in DDS_VARIABLES} == {NETWORK: "true"}


def test_another_middleware_is_kept_local_by_ros_own_setting(monkeypatch):
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_cyclonedds_cpp")
    assert dds_environment(network=False)["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"


def test_compose_does_not_open_the_network():
    compose = yaml.safe_load((Path(__file__).parents[3] / "docker/compose.yaml").read_text())
    for service in compose["services"].values():
        assert service["environment"][NETWORK] == "${SO101_NETWORK:-false}"
        assert "network:=" not in service["command"]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("sim", {}),
        ("arm", {"port": "/dev/null"}),
        ("record", {"sim": "true", "out": "x", "episodes": "1"}),
        ("act", {}),
    ],
)
def test_launch_files_stay_local_and_take_the_lock(ros_domain, monkeypatch, name, given):
    """Up to where the processes would start."""
    pytest.importorskip("launch_ros", reason="needs launch and launch_ros")
    from launch import LaunchContext
    from launch.actions import ExecuteProcess
    from launch.launch_description_sources import get_launch_description_from_python_launch_file
    from launch.utilities import perform_substitutions

    def environments(**more):
        context = LaunchContext()
        context.launch_configurations.update(given | more)
        file = str(resource(f"launch/{name}.launch.py"))
        entities = get_launch_description_from_python_launch_file(file).entities
        actions = [action for entity in entities for action in entity.visit(context) or ()]
        return [
            dict(
                [perform_substitutions(context, part) for part in pair] for pair in a.additional_env
            )
            for a in actions
            if isinstance(a, ExecuteProcess)
        ]

    as_in_a_sourced_shell(monkeypatch)
    monkeypatch.setattr("so101_bringup.graph.start._require_no_distant_driver", lambda *_: None)
    with ExitStack() as stack:
        monkeypatch.setattr("so101_bringup.launching.atexit.register", stack.callback)
        local = dds_environment(network=False).items()
        assert {local <= each.items() for each in environments()} == {True}
        if name != "act":
            with pytest.raises(BusyError):
                environments()
        opened = environments(namespace="other", network="true")
        assert {tuple(set(each) & set(DDS_VARIABLES)) for each in opened} == {(NETWORK,)}


OURS = """
import os, subprocess, sys
from std_msgs.msg import String
from so101.ros.client import connected

plain = dict(os.environ)
with connected() as node:
    publisher = node.create_publisher(String, "word", 1)
    node.create_timer(0.1, lambda: publisher.publish(String(data="heard")))
    node.wall.sleep(1)  # past its first announcements
    subprocess.run([sys.executable, "-c", sys.argv[1]], env=plain, check=True, timeout=60)
"""
THEIRS = """
import rclpy
from std_msgs.msg import String

rclpy.init()
node, words = rclpy.create_node("plain"), []
node.create_subscription(String, "word", words.append, 1)
while not words:
    rclpy.spin_once(node)
print(words[0].data)
"""


def test_a_program_with_ros_default_settings_still_finds_our_nodes(ros_domain, monkeypatch):
    """It calls by multicast, so both run in a network namespace whose only cable leads nowhere."""
    network = (
        "ip link set lo up && ip link add near type veth peer name far && "
        "ip address add 192.0.2.1/24 dev near && ip link set near up && ip link set far up"
    )
    isolated = ["unshare", "--net", "--map-root-user", "sh", "-c"]
    if subprocess.run(["env", *isolated, network], check=False).returncode:
        pytest.skip("needs unshare, ip and the right to make a network namespace")
    as_in_a_sourced_shell(monkeypatch)
    command = [*isolated, f'{network} && exec "$@"', "sh", sys.executable, "-c", OURS, THEIRS]
    assert subprocess.check_output(command, text=True, timeout=120) == "heard\n"
