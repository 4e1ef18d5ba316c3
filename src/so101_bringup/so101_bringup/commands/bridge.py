"""`so101 bridge`."""

from multiprocessing.connection import Connection
from pathlib import Path
from typing import Annotated

import typer

from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import Cameras, Fps, Json, Size, UnitsName
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target


@with_target(scene=True)
def bridge(
    target: Target,
    socket: Annotated[int, typer.Option(min=3, metavar="FD", help="The plugin's, inherited.")],
    cameras: Cameras = "",
    size: Size = "320x240",
    fps: Fps = 30,
    units: UnitsName = None,
    as_json: Json = False,
) -> None:
    """Serve the arm to LeRobot. Its plugin starts this by itself; see docs/lerobot.md."""
    from so101.jobs.bridge import serve
    from so101_data.units import parse_units
    from so101_recorder.plan import RecordingFormat, parse_cameras, parse_size

    wanted = RecordingFormat(Path(), cameras=parse_cameras(cameras), size=parse_size(size), fps=fps)
    named = parse_units(units) or "degrees"
    with Connection(socket) as link, opened(target) as session:
        config = session.config
        names = wanted.camera_names(config)
        if target.port is not None and wanted.cameras is None:
            names = tuple(name for name in names if config.cameras.named(name).device)
        limits = serve(session, link, dict.fromkeys(names, wanted.size), named, fps, note)
        verdict = session.verdict()
    if str(limits):
        note(f"so101: {limits}")
    judge = verdict and {name: verdict[name] for name in ("placed", "peak_force_n")}
    Output(as_json).finish({"limited_s": limits.seconds(), "judge": judge})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 bridge --socket 3 --sim", hidden=True)(bridge)
