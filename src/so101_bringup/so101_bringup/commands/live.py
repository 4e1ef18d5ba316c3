"""`so101 live`."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from so101.terminal import note
from so101_bringup.commands.choice import (
    DISCOVERY_TIME,
    ask_if_leader,
    running_graph,
)
from so101_bringup.commands.options import (
    CalibrationFile,
    CheckpointDir,
    ConfigFile,
    Fault,
    Follower,
    Json,
    Namespace,
    Network,
    Port,
    Profile,
    RigSeed,
    Seed,
    Sim,
    require_one_arm,
)
from so101_bringup.commands.output import Output, node_log
from so101_core.processor import give_way


def live(
    port: Port = None,
    sim: Sim = False,
    listen: Annotated[
        str, typer.Option(metavar="[HOST:]PORT", help="Beyond loopback, the address has a token.")
    ] = "127.0.0.1:8101",
    checkpoint: CheckpointDir = None,
    profile: Profile = "measured",
    seed: Seed = 0,
    rig_seed: RigSeed = None,
    fault: Fault = None,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """See the arm and drive it in a browser, until Ctrl-C.

    --port and --sim start a graph, as 'so101 up' does; a twin is aligned first. Without them it
    joins the running one.
    """
    own_graph = port is not None or sim
    if own_graph:
        require_one_arm(port, sim, fault)
    from so101.ros.client import connected
    from so101_act import shipped
    from so101_act.checkpoint import load_checkpoint
    from so101_bringup.graph.nodes import START_TIME
    from so101_bringup.graph.options import GraphOptions, TwinOptions, told_config
    from so101_bringup.graph.start import sole_graph
    from so101_bringup.graph.supervisor import Supervisor, running
    from so101_web.access import Access
    from so101_web.ros.page import page_on
    from so101_web.server import address_of, bind

    access, rig_seed = Access.at(listen), shipped.rig_for(checkpoint, rig_seed)
    if checkpoint is not None and own_graph:
        load_checkpoint(checkpoint)
    with ExitStack() as stack:
        if own_graph:
            bus = stack.enter_context(sole_graph(namespace)) / "bus"
        listener = stack.enter_context(bind(access))
        graph = Supervisor()
        if own_graph:
            twin = (
                TwinOptions(profile, seed, rig_seed, faults=",".join(fault or [])) if sim else None
            )
            fits = _aligned(profile, seed, rig_seed, config) if sim else None
            options = GraphOptions(
                port or bus, twin, config, namespace, calibration, fits=fits, follower=follower
            )
            ask_if_leader(options)
            config = told_config(twin, config)
            graph, sim_time = stack.enter_context(running(options, node_log)), sim
        else:
            with running_graph(namespace, calibration, fault) as client:
                client.wait_until_ready(DISCOVERY_TIME)
                sim_time = bool(client.count_publishers(client.resolve_topic_name("clock")))
                config = config or client.graph_config()
        give_way()
        client = stack.enter_context(connected(namespace, None, sim_time, graph.check, config))
        client.wait_until_ready(START_TIME)
        stack.enter_context(page_on(client, listener, access, checkpoint))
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


def _aligned(profile: str, seed: int, rig_seed: int | None, config: Path | None) -> Path | None:
    from so101_eval.alignments import fits_for
    from so101_eval.episode import Setup

    setup = Setup(profile, rig_seed=rig_seed, config_path=config, align=True)
    setup.check()
    note("Aligning the twin, unless that was done before.")
    return fits_for(setup, seed)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 live --sim")(live)
