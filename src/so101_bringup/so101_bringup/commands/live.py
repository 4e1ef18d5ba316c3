"""`so101 live`."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from so101.target import DISCOVERY_TIME, Target
from so101.terminal import note
from so101_bringup.commands.options import (
    CameraNames,
    CheckpointDir,
    Json,
    UnitsName,
)
from so101_bringup.commands.output import Output, node_log
from so101_bringup.commands.target import ask_if_leader, graph_options, with_target
from so101_core.processor import give_way


@with_target(scene=True)
def live(
    target: Target,
    listen: Annotated[
        str, typer.Option(metavar="[HOST:]PORT", help="Beyond loopback, the address has a token.")
    ] = "127.0.0.1:8101",
    checkpoint: CheckpointDir = None,
    task: Annotated[str, typer.Option(metavar="TEXT", help="For a policy that reads one.")] = "",
    units: UnitsName = None,
    camera_names: CameraNames = "",
    as_json: Json = False,
) -> None:
    """See the arm and drive it in a browser, until Ctrl-C.

    --port and --sim start a graph, as 'so101 up' does; a twin is aligned first. Without them it
    joins the running one.
    """
    own_graph, config, sim_time = not target.is_graph, target.config, target.sim
    from so101.ros.client import connected
    from so101.ros.session import GraphSession, graph_session
    from so101_act import shipped
    from so101_act.backends.registry import load_policy
    from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
    from so101_bringup.graph.nodes import START_TIME, nodes
    from so101_bringup.graph.options import told_config
    from so101_bringup.graph.start import sole_graph
    from so101_bringup.graph.supervisor import Supervisor, running
    from so101_data.units import parse_units
    from so101_web.access import Access
    from so101_web.ros.page import page_on
    from so101_web.server import address_of, bind

    access = Access.at(listen)
    if target.sim:
        target = replace(target, rig_seed=shipped.rig_for(checkpoint, target.rig_seed))
    policy = RolloutRequest(
        checkpoint, task, units=parse_units(units), cameras=parse_camera_pairs(camera_names)
    )
    if checkpoint is not None and own_graph:
        load_policy(policy)
    with ExitStack() as stack:
        if own_graph:
            folder = stack.enter_context(sole_graph(target.namespace))
        listener = stack.enter_context(bind(access))
        graph = Supervisor()
        if own_graph:
            options = graph_options(
                target,
                folder,
                fits=_aligned(target) if target.sim and target.scene == "cube" else None,
            )
            nodes(options)  # Bad input is refused before any question.
            ask_if_leader(target)
            config = told_config(options.twin, config)
            graph = stack.enter_context(running(options, node_log))
        else:
            with graph_session(target, DISCOVERY_TIME) as running_graph:
                config, sim_time = running_graph.settings.config, running_graph.settings.sim_time
        give_way()
        client = stack.enter_context(
            connected(target.namespace, None, sim_time, graph.check, config)
        )
        client.wait_until_ready(START_TIME)
        session = stack.enter_context(GraphSession(client, config))
        stack.enter_context(page_on(session, listener, access, policy))
        address = address_of(access, listener)
        note(f"Open {address}")
        if access.token:
            note("Whoever has that address can move the arm, and it is not encrypted.")
        note("Ctrl-C parks the arm and ends." if own_graph else "Ctrl-C ends the page.")
        with suppress(KeyboardInterrupt):
            while True:
                client.wall.sleep(0.1)
    graph.require_parked()
    Output(as_json).finish({"address": address})


def _aligned(target: Target) -> Path | None:
    from so101_eval.alignments import fits_for
    from so101_eval.episode import Setup

    setup = Setup(target.profile, rig_seed=target.rig_seed, config_path=target.config, align=True)
    setup.check()
    note("Aligning the twin, unless that was done before.")
    return fits_for(setup, target.seed)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 live --sim")(live)
