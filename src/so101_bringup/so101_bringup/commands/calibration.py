"""`so101 calibrate`, and `so101 calibration` for the files and the history."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from so101.target import Target
from so101_bringup.commands.options import ConfigFile, Json, Port
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import BARE_SERVOS, opened, with_target
from so101_core.errors import BadInputError, CancelledError, ServoFaultError
from so101_core.joints import JOINTS

if TYPE_CHECKING:
    from so101.session.base import Session
    from so101_hardware.calibration.joint_map import Calibration
    from so101_hardware.calibration.store import CalibrationStore

Named = Annotated[Path, typer.Argument(metavar="FILE", help="A file, or an identity.")]
_BOUNDARY = "Data recorded before now was recorded with another calibration."


@with_target(without=BARE_SERVOS)
def calibrate(
    target: Target,
    as_json: Json = False,
) -> None:
    """Find each joint's zero, range and direction, guided by hand, and prove the gripper.

    The arm keeps its old calibration unless this runs to the end.
    """
    from so101_hardware.calibration.procedure import Calibrator

    target.require_own_arm()
    output = Output(as_json)
    with opened(target) as session:
        if session.operator is None:
            raise BadInputError(
                "This needs a terminal, to guide your hands. To use a file that you have, run "
                "'so101 calibration apply FILE'."
            )
        with session.bus() as bus, session.job() as job:
            try:
                result = Calibrator(
                    bus, job, session.operator, session.config.arm.nominal, output.say
                ).run(_store(session))
            except KeyboardInterrupt:
                raise CancelledError("Interrupted. The arm keeps its old calibration.") from None
    described = _show(result, output)
    output.say(f"The arm has calibration {result.identity}. {_BOUNDARY}")
    output.finish(described)


def check(file: Named, config: ConfigFile = None, as_json: Json = False) -> None:
    """Say what a calibration file is, and whether it can drive a follower arm."""
    from so101_core.config import load_config
    from so101_hardware.calibration.joint_map import range_flaws
    from so101_hardware.calibration.store import CalibrationStore
    from so101_hardware.calibration_file import UnusableCalibrationError

    output, model = Output(as_json), load_config(config).arm.nominal
    try:
        record = CalibrationStore().load(file)
    except UnusableCalibrationError as error:
        output.say(str(error))
        result = {"file": str(file), "kind": error.kind, "usable": False}
        return output.finish(result | {"problems": [str(error)], "notes": []}, ok=False)
    calibration = record.calibration
    problems = [f"{f.text}. Run 'so101 calibrate'." for f in range_flaws(calibration, model)]
    notes = [
        f"{name} is mirrored, as on no standard arm. 'so101 doctor' checks that."
        for name, joint in zip(JOINTS, calibration.joints, strict=True)
        if joint.drive_mode and record.origin != "calibrated"
    ]
    result = {"file": str(file), "kind": record.kind, **_show(calibration, output)}
    verdict = "It cannot be used." if problems else "It can be used."
    output.say(f"A {record.kind} calibration, with identity {calibration.identity}. {verdict}")
    for text in problems + notes:
        output.say(text)
    return output.finish(
        result | {"usable": not problems, "problems": problems, "notes": notes}, not problems
    )


def history(as_json: Json = False) -> None:
    """List the calibrations made or applied on this computer, oldest first."""
    from so101_hardware.calibration.store import CalibrationStore
    from so101_hardware.calibration_file import record_json

    output, store = Output(as_json), CalibrationStore()
    records = [{"file": str(path), **record_json(record)} for path, record in store.history()]
    columns = ("identity", "created", "origin", "replaces")
    output.table(columns, ([record[key] for key in columns] for record in records))
    output.say(f"Kept in {store.folder}.")
    output.finish({"calibrations": records})


def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new file.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A file, or an identity.")
    ] = None,
    port: Port = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Write a calibration, or what the servos on --port hold, as a file for LeRobot."""
    from so101_core.files import write_whole
    from so101_hardware.calibration.joint_map import range_flaws, read_calibration
    from so101_hardware.calibration.store import CalibrationStore
    from so101_hardware.calibration_file import lerobot_table

    if out.exists():
        raise BadInputError(f"{out} exists, and may be the only copy. Move it, or name another.")
    if (file is None) == (port is None):
        raise BadInputError("Say what to export: name a calibration, or give --port PATH.")
    if file is not None:
        calibration = CalibrationStore().load(file).calibration
    else:
        with opened(Target(port, config=config)) as session, session.bus() as bus:
            _store(session).undo_unfinished(bus)
            calibration = session.expectation.in_use(read_calibration(bus))
            for flaw in range_flaws(calibration, session.config.arm.nominal):
                raise ServoFaultError(f"{flaw.text}. Run 'so101 calibrate'.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, json.dumps(lerobot_table(calibration), indent=4) + "\n")
    output = Output(as_json)
    output.say(f"Calibration {calibration.identity} is in {out}.")
    if any(joint.drive_mode for joint in calibration.joints[:-1]):
        output.say("An arm joint is mirrored. LeRobot heeds that only with use_degrees=false.")
    output.finish({"file": str(out), "identity": calibration.identity})


@with_target(without=BARE_SERVOS)
def apply(
    target: Target,
    file: Named,
    as_json: Json = False,
) -> None:
    """Write a calibration of this arm into its servos, such as an earlier one. Park it first."""
    from so101_hardware.calibration.identify import outside_range
    from so101_hardware.calibration.joint_map import SERVO_IDS, range_flaws
    from so101_hardware.calibration.store import CalibrationStore
    from so101_hardware.driver.power import is_torque_off

    target.require_own_arm()
    calibration = CalibrationStore().load(file).calibration
    with opened(target) as session, session.bus() as bus:
        for flaw in range_flaws(calibration, session.config.arm.nominal):
            raise BadInputError(f"{file}: {flaw.text}. Run 'so101 calibrate'.")
        if not is_torque_off(bus):
            raise BadInputError(
                "The arm is holding, and would fall. Run 'so101 park', or support it and switch "
                "its power off and on."
            )
        with _store(session).changing(bus, calibration, "applied"):
            positions = [reading.position for reading in bus.readings(SERVO_IDS).values()]
            if found := outside_range(calibration, positions):
                raise BadInputError(
                    f"{file} is not of this arm: with it, {found[1]} The arm keeps its calibration."
                )
    output = Output(as_json)
    output.say(f"The arm has calibration {calibration.identity}. Prove it with 'so101 doctor'.")
    output.finish({"identity": calibration.identity})


def _store(session: "Session") -> "CalibrationStore":
    assert session.expectation.store is not None
    return session.expectation.store


def _show(calibration: "Calibration", output: Output) -> dict[str, Any]:
    from so101_hardware.bus.sts3215 import degrees
    from so101_hardware.calibration_file import lerobot_table

    rows = (
        (
            name,
            j.homing_offset,
            j.range_min,
            j.range_max,
            f"{degrees(j.span):.0f}",
            j.drive_mode,
        )
        for name, j in zip(JOINTS, calibration.joints, strict=True)
    )
    output.table(("joint", "offset", "min", "max", "degrees", "mirrored"), rows)
    return {"identity": calibration.identity, "joints": lerobot_table(calibration)}


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 calibrate --port /dev/ttyACM0")(calibrate)
    group = typer.Typer(
        help="Check, list, export and apply calibrations.",
        epilog="Example: so101 calibration check follower.json",
        rich_markup_mode=None,
    )
    for name, command, example in (
        ("check", check, "follower.json"),
        ("list", history, "--json"),
        ("export", export, "--port /dev/ttyACM0 --out follower.json"),
        ("apply", apply, "follower.json --port /dev/ttyACM0"),
    ):
        group.command(name, epilog=f"Example: so101 calibration {name} {example}")(command)
    app.add_typer(group, name="calibration")
