"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from so101.target import LARGEST_SEED
from so101_core.errors import BadInputError
from so101_ros.dds import NETWORK, NETWORK_HELP


def _open_network(asked: bool) -> None:
    if asked:
        os.environ[NETWORK] = "true"


Network = Annotated[bool, Option("--network", callback=_open_network, help=NETWORK_HELP)]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
ConfigFile = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help="YAML with the keys that differ from the defaults."),
]
Namespace = Annotated[str, Option(metavar="NAME", help="The graph's ROS namespace.")]
Profile = Annotated[
    str, Option(metavar="NAME", help="The twin's flaws: ideal, measured, harsh or homemade.")
]
Seed = Annotated[
    int,
    Option(min=0, max=LARGEST_SEED, metavar="N", help="Draws the twin's scene, and maybe its rig."),
]
RigSeed = Annotated[
    int | None,
    Option(
        min=0,
        max=LARGEST_SEED,
        metavar="N",
        help="The twin's rig. Else a tenth of the seed, or the shipped policy's.",
    ),
]
Scene = Annotated[
    str,
    Option(
        metavar="NAME", help="On the twin's table: cube, objects, stack, sorting, absent or brick."
    ),
]
Where = Annotated[
    str | None,
    Option("--to", metavar="WHERE", help="Such as 'in the bowl' or 'on the green cube'."),
]
# Opening a port says better than Typer why it may not be read.
Port = Annotated[Path | None, Option(metavar="PATH", readable=False, help="The arm's serial port.")]
CalibrationFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="LeRobot's file, ours, or an identity. The servos must hold the same.",
    ),
]
ArmFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Give the twin the dynamics that 'so101 characterize' measured."),
]
Control = Annotated[str, Option(metavar="NAME", help="Who runs the arm: so101 or ros2_control.")]
Detector = Annotated[str, Option(metavar="NAME", help="Who finds tags: so101 or apriltag_ros.")]
Planner = Annotated[str, Option(metavar="NAME", help="Who plans free moves: so101 or moveit.")]

Task = Annotated[str, Option(metavar="TEXT", help="What the episodes show, in one line.")]
Cameras = Annotated[
    str, Option(metavar="NAMES", help="Whose pictures to store, or none. By default all.")
]
Roles = Annotated[
    str | None,
    Option("--cameras", metavar="NAMES", help="wrist, fixed, both with a comma, or none."),
]
Size = Annotated[str, Option(metavar="WxH", help="Pictures are cropped and scaled to this.")]
Fps = Annotated[int, Option(metavar="N", help="Frames a second.")]
UnitsName = Annotated[
    str | None, Option(metavar="NAME", help="degrees or percent, if that is not stored.")
]
CheckpointDir = Annotated[
    Path | None,
    Option(metavar="DIR", help="A run, a checkpoint or a Hub name; else the shipped policy."),
]
CameraNames = Annotated[
    str, Option(metavar="PAIRS", help="The policy's names for ours, as in front=overhead.")
]
Step = Annotated[int | None, Option(metavar="N", help="Of the run; else its average, or its last.")]


def parse_roles(text: str | None) -> tuple[str, ...] | None:
    """`overhead` stands for the fixed camera."""
    if text is None:
        return None
    names = {name.strip().replace("overhead", "fixed") for name in text.lower().split(",")}
    if names != {"none"} and not names <= {"wrist", "fixed"}:
        raise BadInputError(
            f"--cameras is {text[:60]!r}.", "Give wrist, fixed, wrist,fixed or none."
        )
    return tuple(sorted(names - {"none"}))
