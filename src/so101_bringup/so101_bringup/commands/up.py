"""`so101 up`."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from so101_bringup.commands.options import (
    CalibrationFile,
    ConfigFile,
    Fault,
    Json,
    Namespace,
    Port,
    Profile,
    Seed,
    Sim,
    require_one_arm,
)
from so101_bringup.commands.output import Output, node_log, note


def up(
    port: Port = None,
    sim: Sim = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Tie the twin to the wall clock.")
    ] = False,
    fault: Fault = None,
    calibration: CalibrationFile = None,
    namespace: Namespace = "",
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Start the ROS 2 graph, and keep it running. Ctrl-C parks the arm and ends it."""
    require_one_arm(port, sim, fault)
    from so101_bringup.client_node import connected
    from so101_bringup.graph import START_TIME, GraphOptions, TwinOptions
    from so101_bringup.supervisor import running

    twin = TwinOptions(profile, seed, None, realtime, ",".join(fault or [])) if sim else None
    with tempfile.TemporaryDirectory(prefix="so101-") as folder:
        options = GraphOptions(port or Path(folder, "bus"), twin, config, namespace, calibration)
        with running(options, node_log) as graph, suppress(KeyboardInterrupt):
            with connected(namespace, watch=graph.check) as client:
                client.wait_until_ready(START_TIME)
            note("Ready. Try 'so101 pick' in another terminal. Ctrl-C parks the arm and ends.")
            while True:
                graph.check()
                time.sleep(0.05)
    Output(as_json).finish({"nodes": list(graph.pids())})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 up --sim --seed 3")(up)
