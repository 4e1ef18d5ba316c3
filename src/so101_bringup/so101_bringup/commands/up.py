"""`so101 up`."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    ArmFile,
    Control,
    Detector,
    Json,
    Planner,
)
from so101_bringup.commands.output import Output, node_log
from so101_bringup.commands.target import ask_if_leader, graph_options, with_target
from so101_bringup.suggestions import through_the_graph
from so101_core.errors import BadInputError


@with_target(scene=True)
def up(
    target: Target,
    arm: ArmFile = None,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Tie the twin to the wall clock.")
    ] = False,
    control: Control = "so101",
    detector: Detector = "so101",
    planner: Planner = "so101",
    rviz: Annotated[bool, typer.Option("--rviz", help="Show it all in RViz.")] = False,
    no_act: Annotated[
        bool, typer.Option("--no-act", help="Leave the act node to another computer.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Start the ROS 2 graph, and keep it running. Ctrl-C parks the arm and ends it."""
    target.require_own_arm()
    if arm is not None and not target.sim:
        raise BadInputError("Only the twin can be given an --arm. Add --sim, or leave it out.")
    from so101.ros.client import connected
    from so101_bringup.graph.nodes import START_TIME, nodes
    from so101_bringup.graph.start import sole_graph
    from so101_bringup.graph.supervisor import running
    from so101_ros.parts import Parts

    parts = Parts(control, detector, planner, rviz, not no_act)
    with sole_graph(target.namespace) as folder:
        options = graph_options(target, folder, parts=parts)
        if options.twin is not None:
            twin = replace(options.twin, realtime=realtime, arm=str(arm or ""))
            options = replace(options, twin=twin)
        nodes(options)  # Bad input is refused before any question.
        ask_if_leader(target)
        with running(options, node_log) as graph, suppress(KeyboardInterrupt):
            with connected(target.namespace, watch=graph.check) as client:
                client.wait_until_ready(START_TIME, graph.started)
            with through_the_graph():
                note("Ready. Try 'so101 pick' in another terminal. Ctrl-C parks the arm and ends.")
            while True:
                graph.check()
                time.sleep(0.05)
    graph.require_parked()
    Output(as_json).finish({"nodes": list(graph.pids())})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 up --sim --seed 3")(up)
