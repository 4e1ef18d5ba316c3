"""Turns the node list into a description for `ros2 launch`."""

import atexit
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from so101_bringup.graph.nodes import SHUTDOWN_TIME, START_TIME, node_environment, nodes
from so101_bringup.graph.options import GraphOptions, NodeSpec, TwinOptions
from so101_bringup.graph.start import sole_graph
from so101_core.errors import BadInputError
from so101_ros.dds import NETWORK, NETWORK_HELP, network_is_open
from so101_ros.namespaces import OWN_TOPICS, check_namespace
from so101_ros.parts import CHOICES, Parts
from so101_sim.world.profiles import PROFILES
from so101_sim.world.tabletop import SCENES

_FLAG = ("true", "false", "True", "False")
_RECORD_VALUES = ("task", "cameras", "size", "fps", "rest_every", "patience")
_KEEPING = ("keep_failures", "keep_resets")
_PARTS = {
    "control": "Who runs arm_controller and publishes joint_states.",
    "detector": "Who finds the tags.",
    "planner": "Who plans the free moves. MoveIt avoids the obstacles in its planning scene.",
}


def describe(twin: bool) -> LaunchDescription:
    port = (
        _argument("port", "", "Where the twin makes its serial port; empty for a temporary name.")
        if twin
        else _argument("port", None, "The arm's serial port, such as /dev/ttyACM0.")
    )
    arguments = [port, *_graph_arguments(twin)]
    return LaunchDescription([*arguments, OpaqueFunction(function=_actions, args=[twin])])


def describe_recording() -> LaunchDescription:
    """A graph, and `so101 record` as its client. When that ends, all does."""
    arguments = [
        _argument("out", None, "The dataset's folder; new, or to resume."),
        _argument("episodes", None, "Successes to hold in the end, earlier ones included."),
        _argument("sim", "false", "Use the twin instead of an arm.", _FLAG),
        _argument("port", "", "The arm's serial port, such as /dev/ttyACM0."),
        *(_argument(n, "", f"As {_option(n)} in 'so101 record --help'.") for n in _RECORD_VALUES),
        *(
            _argument(n, "false", f"As {_option(n)} in 'so101 record --help'.", _FLAG)
            for n in _KEEPING
        ),
        *_graph_arguments(twin=True),
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_recording_actions)])


def describe_policy() -> LaunchDescription:
    arguments = [
        _argument("checkpoint", "", "For goals that name none."),
        _argument("compressed", "true", "Take the pictures as JPEG, as a network needs.", _FLAG),
        _argument("config", "", "The same YAML file as the graph's."),
        _argument("namespace", "", "The graph's namespace."),
        _network_argument(),
        _argument("use_sim_time", "false", "For a twin that is not in real time.", _FLAG),
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_policy_actions)])


def _policy_actions(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    check_namespace(given["namespace"])
    os.environ[NETWORK] = given["network"]
    parameters = {
        **{
            n: given[n] and str(Path(given[n]).expanduser().resolve())
            for n in ("checkpoint", "config")
        },
        **{name: given[name].lower() == "true" for name in ("compressed", "use_sim_time")},
    }
    spec = NodeSpec("act", "so101_act", "act", parameters=parameters, remappings=OWN_TOPICS)
    return [_node(spec, given["namespace"])]


def _argument(name: str, default: str | None, text: str, choices: Any = None) -> Any:
    allowed = None if choices is None else list(choices)
    return DeclareLaunchArgument(name, default_value=default, description=text, choices=allowed)


def _network_argument() -> Any:
    return _argument("network", str(network_is_open()).lower(), NETWORK_HELP, _FLAG)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _graph_arguments(twin: bool) -> list[Any]:
    arguments = [
        _argument("calibration", "", "A calibration file that the servos must agree with."),
        _argument("follower", "false", "Confirm that an arm like a leader is none.", _FLAG),
        _argument("config", "", "A YAML file with the keys that differ from config/so101.yaml."),
        _argument("namespace", "", "The namespace of every node and name, TF and clock included."),
        _network_argument(),
        _argument("rviz", "false", "Show the arm, the scene and the pictures in RViz.", _FLAG),
        _argument("act", "true", "False if the act node is to run on another computer.", _FLAG),
        *(_argument(name, "so101", text, CHOICES[name]) for name, text in _PARTS.items()),
    ]
    if twin:
        arguments += [
            _argument("profile", "measured", "How flawed the twin is.", PROFILES),
            _argument("seed", "0", "Chooses the rig, and where the cube and the plate lie."),
            _argument("rig_seed", "", "Keeps one rig, not a new one every ten seeds."),
            _argument("scene", "cube", "What is on the table.", SCENES),
            _argument("faults", "", "Faults of 'so101 twin --help', parted by commas."),
            _argument("disturb", "", "A disturbance of 'so101 eval --help'."),
            _argument("mjcf", "", "An MJCF file whose bodies replace our arm."),
            _argument("realtime", "false", "Follow the wall clock.", _FLAG),
        ]
    return arguments


def _recording_actions(context: LaunchContext) -> list[Any]:
    given = dict(context.launch_configurations)
    given["out"] = given["out"] and str(Path(given["out"]).expanduser())
    command = [sys.executable, "-m", "so101_bringup.cli", "record", f"--wait={START_TIME}"]
    names = ("out", "episodes", "namespace", *_RECORD_VALUES)
    command += [f"{_option(name)}={given[name]}" for name in names if given[name]]
    command += [_option(name) for name in _KEEPING if given[name].lower() == "true"]
    ending = Shutdown(reason="the recording has ended")
    graph = _actions(context, given["sim"].lower() == "true")
    client = ExecuteProcess(
        cmd=command,
        name="record",
        output="screen",
        additional_env=node_environment(),
        on_exit=ending,
    )
    return [*graph, client]


def _actions(context: LaunchContext, twin: bool) -> list[Any]:
    given, lasting = context.launch_configurations, ExitStack()
    os.environ[NETWORK] = given["network"]
    atexit.register(lasting.close)  # launch's own shutdown event comes before the nodes have ended
    options = _options(given, twin, lasting.enter_context(sole_graph(given["namespace"])))
    return [_node(spec, options.namespace) for spec in nodes(options)]


def _options(given: dict[str, str], twin: bool, folder: Path) -> GraphOptions:
    def path(name: str) -> Path | None:
        return Path(given[name]).expanduser() if given[name] else None

    world, namespace = None, given["namespace"]
    if not twin and (given.get("faults") or given.get("disturb") or given.get("mjcf")):
        raise BadInputError("Only the twin takes faults, disturb or mjcf.", "Leave them out.")
    if twin:
        for name in ("seed", "rig_seed") if given["rig_seed"] else ("seed",):
            if not given[name].isdecimal() or len(given[name]) > 9:
                raise BadInputError(
                    f"{name} is {given[name]!r}.", "Give a whole number of 1 to 9 digits."
                )
        realtime = given["realtime"].lower() == "true"
        world = TwinOptions(
            given["profile"],
            int(given["seed"]),
            int(given["rig_seed"]) if given["rig_seed"] else None,
            realtime,
            given["faults"],
            given["disturb"],
            mjcf=str(path("mjcf") or ""),
            scene=given["scene"],
        )
    port = path("port") or folder / "bus"
    if not twin and not given["port"]:
        raise BadInputError("port is empty.", "Name the arm's serial port, such as /dev/ttyACM0.")
    rviz, act, follower = (given[name].lower() == "true" for name in ("rviz", "act", "follower"))
    parts = Parts(given["control"], given["detector"], given["planner"], rviz, act)
    return GraphOptions(
        port, world, path("config"), namespace, path("calibration"), parts, follower=follower
    )


def _node(spec: NodeSpec, namespace: str) -> Node:
    def on_exit(event: Any, _context: LaunchContext) -> Any:
        done = spec.may_end and event.returncode == 0
        return None if done else Shutdown(reason=f"the {spec.name} node has ended")

    # Without its type, launch would read each text as YAML.
    values = {
        key: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for key, value in spec.parameters.items()
    }
    return Node(
        package=spec.package,
        executable=spec.executable,
        name=spec.name if spec.renamed else None,
        namespace=namespace,
        parameters=[*map(str, spec.parameter_files), values],
        remappings=list(spec.remappings.items()),
        arguments=list(spec.arguments),
        additional_env=node_environment(),
        output="screen",
        sigterm_timeout=str(SHUTDOWN_TIME),
        on_exit=on_exit,
    )
