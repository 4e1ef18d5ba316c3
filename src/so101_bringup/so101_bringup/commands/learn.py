"""`so101 learn`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from so101.target import Target
from so101_bringup.commands.options import Json, Where
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import with_target
from so101_core.errors import BadInputError, CancelledError
from so101_core.processor import usable_cores

_MOST_JOBS = 8  # twins side by side by default; each takes half a gigabyte


@with_target(without=("namespace", "network"), scene=True)
def learn(
    target: Target,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run; new, or to resume.")],
    task: Annotated[
        str, typer.Option(metavar="SENTENCE", help="Such as 'put the red brick in the bowl'.")
    ] = "",
    what: Annotated[
        str, typer.Option(metavar="WORDS", help="A thing without tags. Else the tagged cube.")
    ] = "",
    where: Where = None,
    episodes: Annotated[
        int, typer.Option(min=2, max=100_000, metavar="N", help="Demonstrations and trials in all.")
    ] = 250,
    demonstrations: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Of those; by default four in five.")
    ] = None,
    minutes: Annotated[float, typer.Option(metavar="N", help="Of training, in all.")] = 24.0,
    rounds: Annotated[
        int, typer.Option(min=1, max=50, metavar="N", help="Of training and trials.")
    ] = 2,
    rate: Annotated[
        float, typer.Option(metavar="SHARE", help="End at this share of unaided trials.")
    ] = 0.95,
    hours: Annotated[
        float | None, typer.Option(metavar="N", help="Begin no further round after this long.")
    ] = None,
    rest_every: Annotated[
        int,
        typer.Option(
            min=0,
            max=100_000,
            metavar="N",
            help="Picks between requests to move the plate; 0: none.",
        ),
    ] = 2,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1, max=64, metavar="N", help="Twins side by side; else one for each core."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Record picks, train a policy, try it, and train again on the expert's corrections.

    It runs unattended, and the same command resumes. The newest policy is in DIR/policy.
    """
    from so101.learning.recipe import Recipe
    from so101_perception.things.words import parse_task

    shown = episodes * 4 // 5 if demonstrations is None else demonstrations
    hours = math.inf if hours is None else hours
    for wrong, cause, remedy in (
        (not 0 < minutes <= 100_000, f"--minutes is {minutes}.", "Give more than 0, up to 100000."),
        (not 0 < rate <= 1, f"--rate is {rate}.", "Give a share, such as 0.95."),
        (not hours > 0, f"--hours is {hours}.", "Give more than 0."),
        (episodes - shown < rounds, "No trial is left for each round.", "Raise --episodes."),
        (bool(task and (what or where)), "--task says it all.", "Leave out --what and --to."),
        ((jobs or 1) > 1 and not target.sim, "There is one arm.", "Leave out --jobs."),
    ):
        if wrong:
            raise BadInputError(cause, remedy)
    what, where = parse_task(task) if task else (what, where)
    recipe = Recipe(
        what=what,
        where=where or "",
        episodes=episodes,
        demonstrations=shown,
        minutes=minutes,
        rounds=rounds,
        rest_every=rest_every,
        jobs=jobs or (min(usable_cores(), _MOST_JOBS) if target.sim else 1),
    )

    from so101.learning import loop

    try:
        progress = loop.learn(target, recipe, out, rate, hours)
    except KeyboardInterrupt:
        raise CancelledError("Interrupted. The arm holds.", "The same command resumes.") from None
    output, last, policy = Output(as_json), progress.rounds[-1], out / "policy"
    output.say(
        f"The policy did {last.unaided} of its last {last.trials} trials unaided. The curve is in "
        f"{out / 'curve.png'}, and the policy in {policy}."
    )
    output.finish(
        {"policy": str(policy), "rate": round(last.rate, 3), "reached": last.rate >= rate}
        | progress.model_dump(include={"rounds"})
    )


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 learn --sim --out runs/cube")(learn)
