"""`so101 dataset`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from so101_bringup.commands.options import Json
from so101_bringup.commands.output import Output, progress
from so101_core.files import write_whole
from so101_core.results import Results, job_identity


def check(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A LeRobot dataset, v3.0 or v2.1: anyone's.")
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
            write_whole(out / "report.html", page(name, verdict))
    output.say(f"\nReport: {out / 'report.html'}" if out else "\nAdd --out DIR for plots.")
    output.finish(result, ok=not verdict.findings)


def register(app: typer.Typer) -> None:
    example = "Example: so101 dataset check datasets/cube --out runs/cube-check"
    group = typer.Typer(help="Check LeRobot datasets.", epilog=example, rich_markup_mode=None)
    group.command("check", epilog=example)(check)
    app.add_typer(group, name="dataset")
