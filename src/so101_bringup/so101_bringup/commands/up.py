"""`so101 up`."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from so101.terminal import note
from so101_bringup.commands.choice import ask_if_leader
from so101_bringup.commands.options import (
    ArmFile,
    CalibrationFile,
    ConfigFile,
    Control,
    Detector,
    Fault,
    Follower,
    Json,
    Namespace,
    Network,
    Planner,
    Port,
    Profile,
    RigSeed,
    Seed,
    Sim,
    require_one_arm,
)
from so101_bringup.commands.output import Output, node_log
from so101_core.errors import BadInputError


def up(
    port: Port = None,
    sim: Sim = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    rig_seed: RigSeed = None,
    arm: ArmFile = None,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Tie the twin to the wall clock.")
    ] = False,
    fault: Fault = None,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    control: Control = "so101",
    detector: Detector = "so101",
    planner: Planner = "so101",
    rviz: Annotated[bool, typer.Option("--rviz", help="Show it all in RViz.")] = False,
    no_act: Annotated[
        bool, typer.Option("--no-act", help="Leave the act node to another computer.")
    ] = False,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Start the ROS 2 graph, and keep it running. Ctrl-C parks the arm and ends it."""
    require_one_arm(port, sim, fault)
    if arm is not None and not sim:
        raise BadInputError("Only the twin can be given an --arm. Add --sim, or leave it out.")
    from so101.ros.client import connected
    from so101_bringup.graph.nodes import START_TIME
    from so101_bringup.graph.options import GraphOptions, TwinOptions
    from so101_bringup.graph.start import sole_graph
    from so101_bringup.graph.supervisor import running
    from so101_ros.parts import Parts

    parts = Parts(control, detector, planner, rviz, not no_act)
    twin = (
        TwinOptions(profile, seed, rig_seed, realtime, ",".join(fault or []), arm=str(arm or ""))
        if sim
        else None
    )
    with sole_graph(namespace) as folder:
        bus = port or folder / "bus"
        options = GraphOptions(bus, twin, config, namespace, calibration, parts, follower=follower)
        ask_if_leader(options)
        with running(options, node_log) as graph, suppress(KeyboardInterrupt):
            with connected(namespace, watch=graph.check) as client:
                client.wait_until_ready(START_TIME, graph.started)
            note("Ready. Try 'so101 pick' in another terminal. Ctrl-C parks the arm and ends.")
            while True:
                graph.check()
                time.sleep(0.05)
    graph.require_parked()
    Output(as_json).finish({"nodes": list(graph.pids())})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 up --sim --seed 3")(up)
