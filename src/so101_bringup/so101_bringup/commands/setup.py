"""`so101 setup`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from so101.setup.choices import Choices
from so101.target import Target
from so101.terminal import note, terminal_operator
from so101_bringup.commands.options import Json, Roles, parse_roles
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import with_target
from so101_core.errors import BadInputError, CancelledError
from so101_core.mounts import MOUNTS, MountName

if TYPE_CHECKING:
    from so101.setup.progress import SetupResult, Step


@with_target(without=("namespace", "network"))
def setup(
    target: Target,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the configuration. By default among your data."),
    ] = None,
    cameras: Roles = None,
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A camera to try; may be repeated. By default all."),
    ] = None,
    mount: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"{', '.join(MOUNTS)}. A wrist camera finds it out."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Check and measure everything anew.")
    ] = False,
    trial: Annotated[
        bool, typer.Option("--trial/--no-trial", help="Whether to end with a pick.")
    ] = True,
    sheet: Annotated[
        str,
        typer.Option(metavar="NAME", help="On a twin: paper, small, tablet, covered or knocked."),
    ] = "paper",
    page: Annotated[bool, typer.Option("--page", help="Be guided in a browser.")] = False,
    listen: Annotated[
        str | None,
        typer.Option(metavar="[HOST:]PORT", help="Where --page listens; else 127.0.0.1:8101."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Take an assembled arm to its first pick. Run it again at any time: it does what is left.

    It finds the arm and the cameras, calibrates them with one sheet or a tablet, and writes the
    configuration, which later commands with this arm's --port find by themselves.
    """
    if device and target.sim:
        raise BadInputError("A twin has its own cameras.", "Leave --device out.")
    if sheet != Choices.sheet and not target.sim:
        raise BadInputError("Only the twin can be given a --sheet.", "Add --sim, or leave it out.")
    if listen is not None and not page:
        raise BadInputError("Only the page listens.", "Add --page, or leave --listen out.")
    choices = Choices(
        out,
        _mount(mount),
        tuple(device or ()),
        parse_roles(cameras),
        again,
        trial,
        sheet.strip().lower(),
    )
    if not page:
        return guide(target, choices, Output(as_json))
    from so101_web.setup_page import serve_setup

    if (result := serve_setup(target, choices, listen or "8101")) is None:
        raise CancelledError("The page has ended before the set-up.", "The same command resumes.")
    return _report(result, Output(as_json))


def guide(target: Target, choices: Choices, output: Output) -> None:
    """In the terminal."""
    from so101.setup.guide import run_guide
    from so101.setup.progress import TITLES, Listener

    class Printer(Listener):
        heading = ""

        def on_step(self, step: "Step") -> None:
            if step.state == "running" and step.name != self.heading:
                self.heading = step.name
                note(f"{list(TITLES).index(step.name) + 1} of {len(TITLES)}: {step.title}")
            elif step.detail and step.state not in ("failed", "waiting"):
                note(f"  {step.detail}")

    result = run_guide(target, choices, None if target.sim else terminal_operator(), Printer())
    _report(result, output)


def _report(result: "SetupResult", output: Output) -> None:
    output.say(f"\n{result.message}")
    if (error := result.figures.get("error_mm")) is not None:
        output.say(f"The twin's judge finds {error} mm.")
    if left := [step.title for step in result.steps if step.state in ("failed", "waiting")]:
        output.say(f"Left to do: {'; '.join(left).lower()}.")
    if result.config.exists():
        output.say(f"The configuration is {result.config}.")
    for command in result.next_commands:
        output.say(f"Next: {command}")
    steps = [asdict(step) for step in result.steps]
    summary = {"ready": result.ready, "message": result.message, "config": str(result.config)}
    output.finish(summary | {"steps": steps} | result.figures, result.ready)


def _mount(name: str | None) -> MountName | None:
    if name is None:
        return None
    if (found := next((m for m in MOUNTS if m == name.lower().replace("-", "_")), None)) is None:
        raise BadInputError(
            f"There is no mount {name[:40]!r}.", f"Choose from: {', '.join(MOUNTS)}."
        )
    return found


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 setup, or so101 setup --sim --profile homemade")(setup)
