"""`so101 up` starts the ROS graph; `pick`, `home` and `stop` are its clients."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from so101_bringup.commands.options import (
    ConfigFile,
    Json,
    Namespace,
    Port,
    Profile,
    Seed,
    Sim,
    require_one_arm,
)
from so101_bringup.commands.output import Output, node_log, note

_DISCOVERY_TIME = 8.0


def up(
    port: Port = None,
    sim: Sim = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Tie the twin to the wall clock.")
    ] = False,
    namespace: Namespace = "",
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Start the ROS 2 graph, and keep it running. Ctrl-C parks the arm and ends it."""
    require_one_arm(port, sim)
    from so101_bringup.client_node import connected
    from so101_bringup.graph import START_TIME, GraphOptions, TwinOptions
    from so101_bringup.supervisor import running

    twin = TwinOptions(profile, seed, realtime=realtime) if sim else None
    with tempfile.TemporaryDirectory(prefix="so101-") as folder:
        options = GraphOptions(port or Path(folder, "bus"), twin, config, namespace)
        with running(options, node_log) as graph, suppress(KeyboardInterrupt):
            with connected(namespace, watch=graph.check) as client:
                client.wait_until_ready(START_TIME)
            note("Ready. Try 'so101 pick' in another terminal. Ctrl-C parks the arm and ends.")
            while True:
                graph.check()
                time.sleep(0.05)
    Output(as_json).finish({"nodes": list(graph.pids())})


def pick(
    target: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="X Y", help="Metres in base_link, instead of the plate."),
    ] = None,
    open_loop: Annotated[
        bool, typer.Option("--open-loop", help="Descend without the wrist camera.")
    ] = False,
    namespace: Namespace = "",
    as_json: Json = False,
) -> None:
    """Ask the running graph to put the cube on the plate. Ctrl-C cancels, and the arm holds."""
    from so101_bringup.client_node import connected
    from so101_core.errors import CancelledError, Code

    output = Output(as_json)
    with connected(namespace) as client:
        client.wait_until_ready(_DISCOVERY_TIME)
        try:
            report = client.pick_place(open_loop, target, lambda phase: output.say(f"  {phase}"))
        except KeyboardInterrupt:
            raise CancelledError("The goal was cancelled. The arm holds its pose.") from None
    ok = report.code == Code.SUCCESS
    output.say(report.message if ok else f"Failed ({report.code.label}): {report.message}")
    output.finish({**vars(report), "code": report.code.label}, ok)


def home(namespace: Namespace = "", as_json: Json = False) -> None:
    """Move the arm to its home pose."""
    from so101_bringup.client_node import connected

    output = Output(as_json)
    with connected(namespace) as client:
        message = client.trigger("servo_driver", "home", timeout=120)
    output.say(message)
    output.finish({"message": message})


def stop(namespace: Namespace = "", as_json: Json = False) -> None:
    """End every motion at once. The arm holds its pose."""
    from so101_bringup.client_node import connected

    output = Output(as_json)
    with connected(namespace) as client:
        message = client.trigger("servo_driver", "stop")
    output.say(message)
    output.finish({"message": message})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 up --sim --seed 3")(up)
    app.command(epilog="Example: so101 pick --target 0.25 -0.1")(pick)
    app.command(epilog="Example: so101 home")(home)
    app.command(epilog="Example: so101 stop")(stop)
