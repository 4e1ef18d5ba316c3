"""`so101 teleop`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from so101.jobs.readiness import Needs
from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    CalibrationFile,
    Cameras,
    Fps,
    Json,
    Size,
    Task,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, require_two_ports, with_target
from so101_core.errors import BadInputError

_LONGEST = 1800.0  # s; more than half an hour in one episode is taken for a mistake


@with_target()
def teleop(
    target: Target,
    leader: Annotated[
        Path | None,
        typer.Option(metavar="PATH", readable=False, help="The leader arm's serial port."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Record episodes in this dataset; new, or not."),
    ] = None,
    task: Task = "Put the cube on the plate",
    cameras: Cameras = "",
    size: Size = "320x240",
    fps: Fps = 30,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="N", help="Follow this long as one episode, without keys."),
    ] = None,
    leader_calibration: CalibrationFile = None,
    as_json: Json = False,
) -> None:
    """Make the arm follow a leader arm, and record demonstrations.

    The arm first goes slowly to the leader's pose, and parks at the end. Space begins and ends an
    episode, K keeps it, R discards it, and Q quits. With --sim, a second twin is the leader. With
    --leader alone, the running graph lends its arm.
    """
    from so101 import terminal
    from so101.jobs import teleoperation
    from so101_recorder.plan import RecordingFormat, parse_cameras, parse_size

    if (leader is None) != target.sim:
        raise BadInputError(
            "Give both arms, as --port PATH --leader PATH; or --sim.",
            "For the running graph's arm, give --leader alone.",
        )
    require_two_ports(target, leader)
    if seconds is not None and not 0 < seconds < _LONGEST:
        raise BadInputError(f"--seconds is {seconds}. Give more than 0, and under {_LONGEST:.0f}.")
    if seconds is None and terminal.terminal_operator() is None:
        raise BadInputError("There is no terminal to press keys at. Give --seconds N.")
    shape = task, parse_cameras(cameras), parse_size(size), fps
    wanted = None if out is None else RecordingFormat(out, *shape)
    with (
        opened(target, needs=Needs(pictures=wanted.cameras if wanted else ())) as session,
        teleoperation.leader_of(session, leader, leader_calibration) as arm,
        terminal.keys() if seconds is None else nullcontext() as pressed,
    ):
        result = teleoperation.demonstrate(session, arm, wanted, pressed, seconds, note)
    output = Output(as_json)
    held = (
        f" {out} holds {result['episodes']} episodes, {result['kept']} of them new." if out else ""
    )
    output.say(f"The arm is parked.{held}")
    output.finish(result)


def register(app: typer.Typer) -> None:
    example = "so101 teleop --port /dev/ttyACM0 --leader /dev/ttyACM1 --out datasets/by-hand"
    app.command(epilog=f"Example: {example}")(teleop)
