"""`so101 replay`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from so101.target import Target
from so101_bringup.commands.options import (
    Json,
    UnitsName,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.joints import GRIPPER, JOINTS
from so101_core.limits import LimitLog


@with_target()
def replay(
    target: Target,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A dataset, or its Hub name.")],
    episode: Annotated[int, typer.Option(min=0, metavar="N", help="Which one to play.")] = 0,
    side: Annotated[
        str, typer.Option(metavar="NAME", help="Of a dataset with two arms: left or right.")
    ] = "",
    units: UnitsName = None,
    other_arm: Annotated[
        bool, typer.Option("--other-arm", help="Play it though its calibration is another.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Play an episode's actions on the arm, and compare its joints with the recording.

    The arm goes slowly to the first pose, plays without looking, and holds at the end. Without
    --port or --sim, the running graph lends its arm. With --sim and --calibration, the twin
    becomes the arm that has that calibration.
    """
    import numpy as np

    from so101.jobs.judging import judged
    from so101_core.holding import require_empty_jaws
    from so101_data.reader import Dataset
    from so101_data.units import parse_units
    from so101_hardware.calibration.identify import identify
    from so101_hardware.driver.direct_arm import DirectArm
    from so101_recorder.replay import load_replay, play

    named = parse_units(units)
    dataset, output, limits = Dataset(folder), Output(as_json), LimitLog()
    with opened(target) as session:
        with session.bus() as bus:
            held = identify(bus, session.config.arm.nominal, session.expectation)
        speed = session.config.arm.max_speed
        script = load_replay(dataset, episode, held, speed, named, other_arm, side.lower())
        with session.driving() as (driver, job):
            require_empty_jaws(DirectArm(driver, job), job, session.config)
            deviations = np.degrees(np.abs(play(script, driver, job, limits)))
        typical = np.sqrt(np.mean(deviations**2, axis=0))
        result: dict[str, Any] = {"episode": episode, "frames": len(deviations)}
        for key, values in (("rms_deg", typical), ("worst_deg", deviations.max(axis=0))):
            result[key] = dict(zip(JOINTS, values.round(2).tolist(), strict=True))
        result |= {"limited_s": limits.seconds()} | judged(session)
    worst = typical[:GRIPPER].argmax()
    output.say(
        f"Played {len(deviations)} frames. The arm kept within {typical[worst]:.1f} deg RMS of the "
        f"recording ({JOINTS[worst]}), and holds. 'so101 park' folds it."
    )
    if str(limits):
        output.say(str(limits))
    output.finish(result)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 replay datasets/cube --episode 0 --sim")(replay)
