"""`so101 dataset`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from so101_bringup.commands.options import Json, UnitsName
from so101_bringup.commands.output import Output, progress
from so101_core.files import write_whole
from so101_core.results import Results, job_identity


def check(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="A LeRobot dataset, v3.0 or v2.1: a folder or a Hub name."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save report.html and results.json here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find what would make a policy fail, before training: is it the data or the arm?"""
    from so101_data.check import run
    from so101_data.check.report import headline, page, which
    from so101_data.reader import Dataset

    output, dataset = Output(as_json), Dataset(folder)
    results = Results(("results.json", "report.html"), job_identity("check", folder.resolve()))
    with results.writing(out):
        with progress("episodes", len(dataset.episodes)) as advance:
            verdict = run.check(dataset, advance)
        result = verdict.as_json() | {"job": results.job}
        output.say(headline(verdict))
        for kind, findings in (("", verdict.findings), ("advice: ", verdict.advice)):
            for finding in findings:
                output.say(f"\n{kind}{finding.code} (episodes: {which(finding)})")
                output.say(f"  {finding.evidence}\n  {finding.next_step}")
        for text in verdict.unchecked:
            output.say(f"Not checked: {text}")
        if out is not None:
            write_whole(out / "results.json", json.dumps(result, indent=1))
            name = folder.resolve().name.encode(errors="replace").decode()
            write_whole(out / "report.html", page(name, verdict, dataset, out))
    output.say(
        f"\nReport: {out / 'report.html'}" if out else "\nAdd --out DIR to see each episode."
    )
    output.finish(result, ok=not verdict.findings)


def fix(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="LeRobot datasets. Several are merged.")
    ],
    out: Annotated[Path, typer.Option(metavar="NEW", help="A new folder for the result.")],
    trim: Annotated[
        bool, typer.Option("--trim/--no-trim", help="Cut idle starts and ends, and a first leap.")
    ] = True,
    drop: Annotated[
        str, typer.Option(metavar="EPISODES", help="Such as 0-3,7, counted through all sources.")
    ] = "",
    keep: Annotated[
        str | None, typer.Option(metavar="EPISODES", help="Drop all but these.")
    ] = None,
    drop_flagged: Annotated[
        bool, typer.Option("--drop-flagged", help="Drop those that the check finds spoiled.")
    ] = False,
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="Relabel every episode.")] = None,
    units: Annotated[
        str | None, typer.Option(metavar="NAME", help="Convert to degrees or percent.")
    ] = None,
    from_units: UnitsName = None,
    calibration: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The recording arm's, for --units. One for each arm."),
    ] = None,
    convert_old: Annotated[
        bool, typer.Option("--convert-old", help="Convert main_* joints to today's degrees.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write a mended copy in format v3.0, and leave the old as it is. The same command resumes."""
    from so101_data.fix import run
    from so101_data.fix.request import FixRequest, parse_episodes
    from so101_data.reader import Dataset
    from so101_data.units import parse_units
    from so101_hardware.calibration.store import CalibrationStore

    request = FixRequest(
        trim=trim,
        drop=parse_episodes(drop),
        keep=None if keep is None else parse_episodes(keep),
        drop_flagged=drop_flagged,
        task=task,
        units=parse_units(units),
        from_units=parse_units(from_units),
        calibrations=[CalibrationStore().load(path).calibration for path in calibration or ()],
        convert_old=convert_old,
    )
    output, log = Output(as_json), run.fix([*map(Dataset, folders)], out, request, progress)
    for change in log["changes"]:
        source = f" of {change['dataset']!r}" * (len(folders) > 1)
        now = "" if change["new_episode"] is None else f" is now {change['new_episode']}"
        output.say(
            f"Episode {change['episode']}{source}{now}: {'; '.join(change['did']) or 'copied'}."
        )
    output.say(f"\n{out} has {log['episodes']} episodes and {log['frames']} frames.")
    output.say(" ".join(log["remarks"]))
    output.finish(log | {"out": str(out)})


def register(app: typer.Typer) -> None:
    example = "Example: so101 dataset check datasets/cube --out runs/cube-check"
    group = typer.Typer(
        help="Check and mend LeRobot datasets.", epilog=example, rich_markup_mode=None
    )
    group.command("check", epilog=example)(check)
    mending = "Example: so101 dataset fix datasets/cube --out datasets/cube-fixed --drop-flagged"
    group.command("fix", epilog=mending)(fix)
    app.add_typer(group, name="dataset")
