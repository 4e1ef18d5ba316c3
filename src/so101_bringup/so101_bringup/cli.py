"""The `so101` command. Exit status: 0 fine, 1 the job failed or found a fault, 2 bad input."""

import io
import json
import os
import re
import signal
import sys
from importlib import metadata
from typing import Annotated, Any

import typer

from so101.terminal import note, reworded, rewording
from so101_act.extras import torch_missing
from so101_bringup.commands import (
    align,
    arm,
    bridge,
    calibration,
    cameras,
    characterize,
    checks,
    dataset,
    demo,
    doctor,
    evaluate,
    learn,
    live,
    motors,
    objects,
    record,
    replay,
    setup,
    soft,
    tags,
    teleop,
    train,
    twin,
    up,
)
from so101_bringup.commands import run as run_verb
from so101_bringup.suggestions import Suggestions, launcher
from so101_core.errors import BadInputError, CancelledError, So101Error
from so101_core.signals import ENDINGS, HANG_UP
from so101_core.threads import one_thread_each

_ROS_MODULE = re.compile(r"(rclpy|ament_\w+|rosidl_\w+|\w+_(msgs|srvs|interfaces))\b")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"so101 {metadata.version('so101')}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def build() -> typer.Typer:
    app = typer.Typer(
        help="Pick and place for the SO-101 arm. Start with: so101 setup",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_options)
    for module in (
        setup,
        demo,
        live,
        evaluate,
        twin,
        up,
        arm,
        objects,
        soft,
        align,
        characterize,
        doctor,
        motors,
        calibration,
        cameras,
        tags,
        record,
        teleop,
        replay,
        dataset,
        train,
        learn,
        run_verb,
        bridge,
        checks,
    ):
        module.register(app)
    return app


def run(arguments: list[str], program: str = "so101") -> int:
    """`program` is what the user types to start this one."""
    command = typer.main.get_command(build())
    suggestions = Suggestions(command, program, arguments)
    suggestions.name_program_in_help()
    with rewording(suggestions.complete):
        return _invoke(command, program, arguments)


def _invoke(command: Any, program: str, arguments: list[str]) -> int:
    try:
        with command.make_context(program, arguments or ["--help"]) as context:
            command.invoke(context)
        return 0
    except typer.Exit as ending:
        return ending.exit_code
    except (Exception, KeyboardInterrupt) as raised:
        error = _explain(raised)
        if error is None:
            raise
    note(f"so101: {error}")
    if "--json" in arguments:
        print(json.dumps({"error": {"code": error.code.label, "message": reworded(str(error))}}))
    return 2 if isinstance(error, BadInputError) else 1


def _explain(error: BaseException) -> So101Error | None:
    """None for a fault of ours, which deserves its traceback."""
    if isinstance(error, So101Error):
        return error
    if isinstance(error, KeyboardInterrupt | typer.Abort):
        return CancelledError("Interrupted.")
    if hasattr(error, "format_message"):  # a usage error, from click or from Typer's copy of it
        usage = getattr(getattr(error, "ctx", None), "command_path", "so101")
        return BadInputError(f"{error.format_message()} See '{usage} --help'.")
    if isinstance(error, ImportError) and _ROS_MODULE.match(str(error.name)):
        return BadInputError(
            f"This needs ROS 2, and {error.name} is not installed. On Linux, run it through "
            "./so101 in a checkout, which sets ROS 2 up."
        )
    if isinstance(error, ImportError) and error.name == "torch":
        return torch_missing()
    if isinstance(error, OSError) and error.filename is not None:
        return BadInputError(f"{error.filename}: {error.strerror}. Name another path.")
    if isinstance(error, OSError):
        return So101Error(f"{error.strerror or error}. Mend that, and run the command again.")
    return None


def main() -> None:
    os.environ.update(one_thread_each())
    # These end a command as Ctrl-C does, so that it leaves the arm safe and no process behind.
    for number in ENDINGS:
        if number != HANG_UP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8"
        )  # A pipe's own code page lacks signs that we print.
    sys.exit(run(sys.argv[1:], launcher()))


if __name__ == "__main__":
    main()
