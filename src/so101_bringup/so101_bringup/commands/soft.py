"""`so101 soft`."""

from typing import Annotated

import typer

from so101.target import Target
from so101_bringup.commands.options import (
    Json,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError

_LONGEST = 3600.0  # s; more than an hour is taken for a mistake


@with_target()
def soft(
    target: Target,
    guide: Annotated[
        bool, typer.Option("--guide", help="Stay where a hand leaves it, and not spring back.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="End after this long, not at a key.")
    ] = None,
    off: Annotated[bool, typer.Option("--off", help="Make the graph's arm stiff again.")] = False,
    as_json: Json = False,
) -> None:
    """Let the arm yield to a hand, while it carries its own weight.

    An arm whose torque is off first rises to its home pose. Afterwards it holds where it is.
    Without --port or --sim, the running graph's arm stays soft until 'so101 soft --off' or 'so101
    stop'.
    """
    output = Output(as_json)
    if seconds is not None and not 0 < seconds <= _LONGEST:
        raise BadInputError(
            f"--seconds is {seconds}. Give more than 0, and at most {_LONGEST:.0f}."
        )
    mode = "stiff" if off else "guide" if guide else "spring"
    with opened(target) as session:
        result = {"mode": mode} | session.soften(mode, seconds, output.say)
    output.say(result["message"])
    output.finish(result)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 soft --port /dev/ttyACM0 --guide")(soft)
