"""`so101 soft`."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101_bringup.commands.choice import chosen_bench, running_graph
from so101_bringup.commands.options import (
    CalibrationFile,
    ConfigFile,
    Follower,
    Json,
    Namespace,
    Network,
    Port,
    Profile,
    Seed,
    Sim,
)
from so101_bringup.commands.output import Output
from so101_core.errors import BadInputError

if TYPE_CHECKING:
    from so101.bench import Bench

_LONGEST = 3600.0
_SETTLING = 0.8


def soft(
    port: Port = None,
    sim: Sim = False,
    guide: Annotated[
        bool, typer.Option("--guide", help="Stay where a hand leaves it, and not spring back.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="End after this long, not at a key.")
    ] = None,
    off: Annotated[bool, typer.Option("--off", help="Make the graph's arm stiff again.")] = False,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Let the arm yield to a hand, while it carries its own weight.

    A limp arm first rises to its home pose. Afterwards it holds where it is. Without --port or
    --sim, the running graph's arm stays soft until 'so101 soft --off' or 'so101 stop'.
    """
    output = Output(as_json)
    if seconds is not None and not 0 < seconds <= _LONGEST:
        raise BadInputError(
            f"--seconds is {seconds}. Give more than 0, and at most {_LONGEST:.0f}."
        )
    result: dict[str, Any] = {"mode": "stiff" if off else "guide" if guide else "spring"}
    if port is None and not sim:
        with running_graph(namespace, calibration, config, seconds) as client:
            result["message"] = client.trigger(
                "servo_driver", "guide" if guide else "soft", on=not off
            )
    elif off:
        raise BadInputError("--off is for a running graph. Leave out --port and --sim.")
    else:
        with chosen_bench(
            port, sim, config, calibration, None, profile, seed, follower=follower
        ) as bench:
            if bench.owner is None and seconds is None:
                raise BadInputError("There is no terminal to end it from. Give --seconds N.")
            result |= _yield(bench, guide, seconds, output)
    output.say(result["message"])
    output.finish(result)


def _yield(bench: "Bench", guide: bool, seconds: float | None, output: Output) -> dict[str, Any]:
    import numpy as np

    from so101_core.operator import OperatorRequest
    from so101_hardware.driver import softness
    from so101_hardware.driver.direct_arm import DirectArm
    from so101_hardware.driver.driver import PERIOD
    from so101_hardware.driver.power import is_torque_off

    with bench.bus() as bus:
        limp = is_torque_off(bus)
    with bench.driving() as (driver, job):
        arm = DirectArm(driver, job)
        if limp:
            arm.follow(driver.paths.free_move(arm.joints(), driver.paths.home))
        job.sleep(_SETTLING)
        path = [arm.joints()[:5]]
        driver.soften((softness.guiding if guide else softness.spring)(bench.config.arm))
        farthest = 0.0

        def watch() -> None:
            nonlocal farthest
            job.sleep(2 * PERIOD)
            path[1:] = [arm.joints()[:5]]
            farthest = max(farthest, float(np.abs(path[1] - path[0]).max()))

        with suppress(KeyboardInterrupt):
            if seconds is None and bench.owner is not None:
                bench.owner.do(
                    OperatorRequest("push_arm", "The arm is soft. Move it by hand."), watch
                )
            else:
                output.say(f"The arm is soft for {seconds:g} s.")
                end = job.now() + (seconds or 0)
                while job.now() < end:
                    watch()
    moved = float(np.abs(path[-1] - path[0]).max())
    return {
        "joints": path[-1].round(4).tolist(),
        "farthest_rad": round(farthest, 4),
        "moved_rad": round(moved, 4),
        "message": f"A joint gave up to {math.degrees(farthest):.0f} deg. The arm is stiff again, "
        f"and holds {math.degrees(moved):.0f} deg from where it began.",
    }


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 soft --port /dev/ttyACM0 --guide")(soft)
