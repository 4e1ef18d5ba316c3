"""`so101 train`."""

import re
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from so101.terminal import note
from so101_bringup.commands.options import LARGEST_SEED, Json, UnitsName
from so101_bringup.commands.output import Output, progress
from so101_core.errors import BadInputError
from so101_core.shell import quoted

_MOST_MINUTES = 100_000  # ten weeks; more is taken for a mistake


def train(
    datasets: Annotated[
        list[Path], typer.Argument(metavar="DATASET...", help="One LeRobot dataset, or several.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run; new, or to resume.")],
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="compact, for a CPU; or standard, as in LeRobot.")
    ] = "compact",
    steps: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="End at this step.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="End after training this long in all.")
    ] = None,
    batch: Annotated[
        int | None, typer.Option(min=1, max=4096, metavar="N", help="Samples in a step, in all.")
    ] = None,
    save_every: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Steps; by default a tenth of the run.")
    ] = None,
    exclude: Annotated[
        str, typer.Option(metavar="EPISODES", help="Leave these out, such as 3,7,20-29.")
    ] = "",
    no_augment: Annotated[
        bool, typer.Option("--no-augment", help="Do not vary the pictures.")
    ] = False,
    units: UnitsName = None,
    backbone: Annotated[
        str,
        typer.Option(
            metavar="SOURCE", help="standard's ResNet-18: a folder, or a name on Hugging Face."
        ),
    ] = "timm/resnet18.tv_in1k",
    seed: Annotated[int, typer.Option(min=0, max=LARGEST_SEED, metavar="N")] = 0,
    as_json: Json = False,
) -> None:
    """Train an ACT policy on recorded episodes. Ctrl-C saves, and the same command resumes."""
    if minutes is not None and not 0 < minutes <= _MOST_MINUTES:
        raise BadInputError(f"--minutes is {minutes}. Give more than 0, up to {_MOST_MINUTES}.")
    from so101_act.training.presets import preset_named
    from so101_data.units import parse_units

    named_units, excluded = parse_units(units), _episodes(exclude)
    chosen = preset_named(preset.lower())

    from so101_act.checkpoint import AVERAGE
    from so101_act.training.every_core import report
    from so101_act.training.learner import choose_device
    from so101_act.training.process_group import assembled
    from so101_act.training.trainer import Trainer, TrainingRequest

    request = TrainingRequest(
        datasets,
        out,
        chosen,
        steps=steps,
        seconds=minutes and 60 * minutes,
        batch=batch,
        seed=seed,
        augment=not no_augment,
        units=named_units,
        excluded=excluded,
        backbone=backbone,
        save_every=save_every,
    )
    with assembled(choose_device()) as group:
        if group.rank:
            Trainer(request, group, lambda *_: nullcontext(lambda: None)).run(partial(report, note))
            return
        trainer = Trainer(request, group, progress)
        size = sum(weight.numel() for weight in trainer.learner.network.parameters())
        note(
            f"Training {size / 1e6:.1f} million weights on {len(trainer.parts[0])} episodes, with "
            f"{len(trainer.parts[1])} held out, from step {trainer.progress.step}, on "
            f"{group.size} x {group.device.type}{' in bfloat16' * trainer.learner.half}."
        )
        trainer.run(partial(report, note))
    output, last = Output(as_json), trainer.folder.last()
    result: dict[str, Any] = {"checkpoint": str(last), "parameters": size, "processes": group.size}
    result |= {"episodes": len(trainer.parts[0]), "held_out": len(trainer.parts[1])}
    result["average"] = str(out / AVERAGE) if (out / AVERAGE).is_dir() else None
    if result["average"]:
        output.say("The later checkpoints' average errs less than the last, and is what runs.")
    output.say(
        f"Saved {last}, and plotted {out / 'losses.png'}. Try it on an arm, or with --sim for "
        f"the port: so101 run --checkpoint {quoted(out)}"
    )
    output.finish(result | trainer.progress.points[-1].model_dump())


def _episodes(text: str) -> tuple[int, ...]:
    numbers: set[int] = set()
    for part in filter(None, re.split(r"[\s,]+", text)):
        found = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", part)
        if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise BadInputError(f"--exclude has {part!r}. Give episodes such as 3,7,20-29.")
        numbers.update(span)
    return tuple(numbers)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 train datasets/cube --out runs/cube --minutes 60")(train)
