"""Turns the node list into a description for `ros2 launch`."""

import os
import tempfile
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from so101_bringup.graph import SHUTDOWN_TIME, GraphOptions, TwinOptions, node_environment, nodes
from so101_core.errors import BadInputError
from so101_sim.profiles import PROFILES


def describe(twin: bool) -> LaunchDescription:
    def argument(
        name: str, default: str | None, description: str, **more: Any
    ) -> DeclareLaunchArgument:
        return DeclareLaunchArgument(name, default_value=default, description=description, **more)

    arguments = [
        argument("config", "", "A YAML file with the keys that differ from config/so101.yaml."),
        argument("calibration", "", "A calibration file that the servos must agree with."),
        argument("namespace", "", "The namespace of every node and name."),
    ]
    if twin:
        arguments += [
            argument("profile", "measured", "How flawed the twin is.", choices=list(PROFILES)),
            argument("seed", "0", "Draws the rig, and where the cube and the plate lie."),
            argument("realtime", "false", "Follow the wall clock.", choices=["true", "false"]),
        ]
    else:
        arguments.append(argument("port", None, "The arm's serial port, such as /dev/ttyACM0."))
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes, args=[twin])])


def _nodes(context: LaunchContext, twin: bool) -> list[Node]:
    given = context.launch_configurations
    world = None
    if twin:
        if not given["seed"].isdecimal():
            raise BadInputError(f"seed is {given['seed']!r}. Give a whole number, 0 or more.")
        world = TwinOptions(
            given["profile"], int(given["seed"]), realtime=given["realtime"] == "true"
        )
    name = f"so101-twin-{os.getpid()}{given['namespace'].replace('/', '-')}"
    port = Path(tempfile.gettempdir(), name) if twin else Path(given["port"])
    options = GraphOptions(
        port,
        world,
        Path(given["config"]) if given["config"] else None,
        given["namespace"],
        Path(given["calibration"]) if given["calibration"] else None,
    )
    options.check()
    return [
        Node(
            package=spec.package,
            executable=spec.executable,
            name=spec.remapped_name,
            namespace=options.namespace,
            parameters=[
                {key: ParameterValue(v, value_type=type(v)) for key, v in spec.parameters.items()}
            ],
            additional_env=node_environment(),
            output="screen",
            sigterm_timeout=str(SHUTDOWN_TIME),
            on_exit=Shutdown(reason=f"the {spec.name} node has ended"),
        )
        for spec in nodes(options)
    ]
