"""`so101 record`."""

import statistics
import sys
import time
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.jobs.readiness import Needs
from so101.target import DISCOVERY_TIME, Target
from so101.terminal import note
from so101_bringup.commands.options import (
    Cameras,
    Fps,
    Json,
    Size,
    Where,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError, CancelledError, Code, So101Error
from so101_core.shell import quoted

if TYPE_CHECKING:
    from so101_sim.judge import Verdict


@with_target(scene=True)
def record(
    target: Target,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The dataset; new, or to resume.")],
    episodes: Annotated[
        int, typer.Option(metavar="N", help="Successes to hold in the end, earlier ones included.")
    ],
    task: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The episodes' label. Else it says what is done."),
    ] = None,
    what: Annotated[
        str, typer.Option(metavar="WORDS", help="A thing without tags, such as 'red brick'.")
    ] = "",
    where: Where = None,
    cameras: Cameras = "",
    size: Size = "320x240",
    fps: Fps = 30,
    rest_every: Annotated[
        int, typer.Option(metavar="N", help="Picks between requests to move the plate; 0: none.")
    ] = 5,
    patience: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for the plate to move.")
    ] = 60.0,
    keep_failures: Annotated[
        bool, typer.Option("--keep-failures", help="Store failed picks too, marked as such.")
    ] = False,
    keep_resets: Annotated[
        bool, typer.Option("--keep-resets", help="Store resets too, under a task of their own.")
    ] = False,
    wait: Annotated[
        float, typer.Option(min=0, max=600, metavar="SECONDS", help="For the graph to be ready.")
    ] = DISCOVERY_TIME,
    as_json: Json = False,
) -> None:
    """Record picks in a LeRobot dataset, unattended. The same command resumes.

    After each pick the arm carries the cube to a new start. Every few it parks, and asks you to
    move the plate. Without --port or --sim, the running graph does it.
    """
    from so101_recorder.plan import (
        RecordingFormat,
        RecordingPlan,
        Tally,
        parse_cameras,
        parse_size,
        task_for,
    )

    if task is None:
        task = task_for(what, where or "")
    wanted = RecordingFormat(out, task, parse_cameras(cameras), parse_size(size), fps)
    plan = RecordingPlan(
        wanted, episodes, rest_every, patience, keep_failures, keep_resets, what, where or ""
    )
    output, tally, began = Output(as_json), Tally(), time.monotonic()
    result: dict[str, Any] = {"folder": str(out)}
    figures: dict[str, Any] = {}
    error: So101Error | None = None

    def say(text: str) -> None:
        left = tally.kept and (time.monotonic() - began) / tally.kept * (episodes - tally.episodes)
        timed = left >= 60 and text.startswith("Recorded")
        note(f"{text} About {left / 60:.0f} min to go." if timed else text)

    needs = Needs(["wrist", "fixed"], wanted.cameras, source=what, destination=where)
    try:
        with opened(target, wait, needs) as session:
            session.record(plan, tally, figures, say, _call)
        result |= _judged(figures.get("verdicts", []))
    except KeyboardInterrupt:
        error = CancelledError("Interrupted. The arm holds its pose.")
    except So101Error as ending:
        if isinstance(ending, BadInputError) and not tally.attempts:
            raise
        error = ending
    result |= {field.name: getattr(tally, field.name) for field in fields(tally)}
    result |= {"wall_s": round(time.monotonic() - began, 1)}
    if error is None:
        output.say(
            message := f"{out} holds {tally.episodes} good episodes. This run kept {tally.kept} of "
            f"{tally.attempts} attempts. Next: so101 dataset check {quoted(out)}"
        )
        output.conclude(result, Code.SUCCESS, message)
    else:
        note(f"so101: {error}\nThe finished episodes are safe, and the same command resumes.")
        output.conclude(result, error.code, str(error))


def _call(text: str) -> None:
    note("\a" * sys.stderr.isatty() + text)


def _judged(verdicts: list["Verdict"]) -> dict[str, Any]:
    """What the twin's judge makes of the episodes that were kept."""
    from so101_eval.episode import PRECISE_MM
    from so101_sim.judge import SUCCESS_MM

    if not verdicts:
        return {}
    errors = [verdict.error_mm for verdict in verdicts if verdict.placed]
    judge = {
        "false_successes": len(verdicts) - sum(error <= SUCCESS_MM for error in errors),
        "within_10mm": sum(error <= PRECISE_MM for error in errors),
        "median_error_mm": statistics.median(verdict.error_mm for verdict in verdicts),
    }
    return {"judge": judge}


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 record --sim --out datasets/cube --episodes 50")(record)
