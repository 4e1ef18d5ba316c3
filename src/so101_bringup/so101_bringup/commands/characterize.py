"""`so101 characterize`."""

import json
import math
from contextlib import ExitStack
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    Json,
    UnitsName,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError
from so101_core.results import Results, job_identity
from so101_core.shell import quoted


@with_target(armless_with="dataset")
def characterize(
    target: Target,
    dataset: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Fit the twin to a LeRobot dataset, with no arm attached."
        ),
    ] = None,
    units: UnitsName = None,
    side: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of a dataset's arms: left or right.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="[default: runs/characterize, with -sim or -dataset after it]"
        ),
    ] = None,
    weight: Annotated[
        list[float] | None,
        typer.Option(
            metavar="GRAMS", help="A weight that you have; repeat it. [default: 100, 250]"
        ),
    ] = None,
    heating_time: Annotated[float, typer.Option(metavar="SECONDS")] = 90.0,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="weights, grip, response, backlash, heating or check."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure this arm's sag, backlash, lag, friction, grip and heating, in about five minutes.

    This is system identification.

    Clear the space above the table, and 0.3 m behind the base. You will be asked to hang weights on
    the arm. The driver then uses what was found. If it is interrupted, the same command resumes.
    Without --port or --sim, the running graph lends its arm.

    With --dataset, nothing moves: the servos' values are fitted to recorded goals and angles.
    """
    if dataset is not None:
        if not target.is_graph or weight or skip:
            raise BadInputError(
                "--dataset needs no arm. Leave out --port, --sim, --weight and --skip."
            )
        _from_dataset(dataset, out, target.config, target.calibration, units, side, Output(as_json))
        return
    if units or side:
        raise BadInputError("--units and --side describe a --dataset. Name one, or leave them out.")
    from so101_calibration.identification import plots, report
    from so101_calibration.identification.arm_under_test import ArmUnderTest
    from so101_calibration.identification.journal import ExperimentJournal
    from so101_calibration.identification.procedure import ExperimentPlan, Procedure
    from so101_core.files import write_whole
    from so101_hardware.calibration.joint_map import read_calibration
    from so101_hardware.dynamics_file import dynamics_path, save_dynamics

    output = Output(as_json)
    weights = tuple(sorted({grams / 1e3 for grams in weight or ()})) or ExperimentPlan.weights
    plan = ExperimentPlan(weights, heating_time, tuple(name.strip().lower() for name in skip or ()))
    plan.check()
    twin = target.sim and (target.profile, target.seed)
    with (
        opened(target) as session,
        ExitStack() as stack,
    ):
        with session.bus() as bus:
            held = session.expectation.in_use(read_calibration(bus)).identity
        request = held, session.config.arm, plan, twin
        results = Results(report.FILES, job_identity("characterize", *request))
        out = out or results.first_free(Path("runs/characterize" + "-sim" * session.simulated))
        stack.enter_context(results.writing(out))
        with session.driving(with_dynamics=False) as (driver, job):
            identity, zeros = driver.calibration.identity, driver.alignment.zeros
            journal = ExperimentJournal(
                out,
                (identity, zeros, session.config.arm, weights, heating_time, twin),
            )
            if journal.records:
                note(f"Resuming after: {', '.join(journal.records)}.")
            procedure = Procedure(
                ArmUnderTest(driver, job, session.config), session.operator, plan, journal
            )
            for name, reason in procedure.skipped.items():
                note(f"Skipping {name}. {reason}")
            steps = list(procedure.steps)
            findings = procedure.run(
                lambda name: note(f"Experiment {steps.index(name) + 1} of {len(steps)}: {name}")
            )
        created, errors = (
            datetime.now().astimezone().isoformat("T", "seconds"),
            findings.steady_error,
        )
        files = {"report": out / "report.html", "results": out / "results.json"}
        dynamics = findings.dynamics and findings.dynamics.model_copy(
            update={"calibration": identity, "created": created}
        )
        if dynamics is None:
            report.set_aside(out / "dynamics.json")
        else:
            files["dynamics"] = out / "dynamics.json"
            save_dynamics(dynamics, files["dynamics"])
            if session.expectation.fits is not None:
                files["stored"] = dynamics_path(session.expectation.fits, identity)
                session.expectation.fits.mkdir(parents=True, exist_ok=True)
                report.set_aside(files["stored"])
                save_dynamics(dynamics, files["stored"])
        result: dict[str, Any] = {
            "job": results.job,
            "arm": session.name,
            "simulated": session.simulated,
            "calibration": identity,
            "created": created,
            "refusal": findings.objection,
            "skipped": procedure.skipped,
            "steady_error_deg": errors
            and {
                "before": round(math.degrees(errors[0]), 3),
                "after": round(math.degrees(errors[1]), 3),
            },
            "estimates": [asdict(estimate) for estimate in findings.estimates],
            "dynamics": dynamics and dynamics.model_dump(),
            "files": {name: str(path) for name, path in files.items()},
        }
        write_whole(
            files["results"], json.dumps(report.FORMAT | result | {"records": journal.records})
        )
        write_whole(files["report"], report.page(result, plots.plots(journal.records, findings)))
        journal.discard()
    if findings.estimates:
        output.table(report.COLUMNS[:3], (row[:3] for row in report.rows(result["estimates"])))
    for line in (*report.remarks(result), f"The report is {files['report']}. The arm is home."):
        output.say(line)
    if "stored" in files:
        output.say(f"From its next start the driver uses {files['stored']}.")
    output.finish(result, ok=dynamics is not None)


def _from_dataset(
    dataset: Path,
    out: Path | None,
    config: Path | None,
    calibration: Path | None,
    units: str | None,
    side: str | None,
    output: Output,
) -> None:
    from so101_bringup.commands.characterize_dataset import characterize_dataset
    from so101_calibration.from_logs import report as log_report
    from so101_core.config import load_config
    from so101_data.units import parse_units

    terms = load_config(config), calibration, parse_units(units), side and side.lower()
    results = Results(log_report.FILES, job_identity("characterize", dataset.resolve(), *terms))
    out = out or results.first_free(Path("runs/characterize-dataset"))
    result = characterize_dataset(dataset, out, *terms, results)
    output.say("Degrees, RMS, from the real arm, on the episodes left out of the fit:")
    output.table(log_report.GAP_COLUMNS, log_report.gap_rows(result))
    for line in result["remarks"]:
        output.say(line)
    files = result["files"]
    output.say(f"The report is {files['report']}.")
    output.say(f"To simulate this arm: so101 eval --arm {quoted(files['dynamics'])}")
    output.finish(result)


def register(app: typer.Typer) -> None:
    example = "Example: so101 characterize --port /dev/ttyACM0 --weight 120 --weight 260"
    app.command(epilog=example)(characterize)
