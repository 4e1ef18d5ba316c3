"""`so101 devices` and `so101 doctor`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from so101.target import Target
from so101.terminal import note
from so101_bringup.commands.options import (
    ConfigFile,
    Json,
    Port,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError
from so101_core.results import unused_name


def devices(port: Port = None, config: ConfigFile = None, as_json: Json = False) -> None:
    """List the serial ports, and which of the six servos answer on each. Nothing is written."""
    from so101_core.config import load_config
    from so101_hardware.bus.inventory import inventory
    from so101_hardware.bus.serial_ports import usb_ports

    output, baud_rate = Output(as_json), load_config(config).arm.baud_rate
    ports = [inventory(name, baud_rate) for name in ([str(port)] if port else usb_ports())]
    for found in ports:
        output.say(f"{found['port']}\n{found['problem'] or 'All six servos answer.'}")
        columns = ("id", "joint", "answers", "volts", "Celsius", "firmware", "alarms")
        if found["scanned"]:
            output.table(columns, map(_servo_row, found["servos"]))
        if found["warning"]:
            output.say(found["warning"])
    if not ports:
        output.say("There is no USB serial port. Plug the arm in, or name a port with --port.")
    output.finish({"ports": ports}, ok=bool(ports) and not any(p["problem"] for p in ports))


def _servo_row(servo: dict[str, Any]) -> list[object]:
    readings = (servo[key] for key in ("voltage", "temperature", "firmware"))
    answers = "yes" if servo["responding"] else "NO"
    shown = ("" if value is None else value for value in readings)
    return [servo["id"], servo["joint"], answers, *shown, ", ".join(servo["alarms"])]


@with_target()
def doctor(
    target: Target,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one file for a bug report.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find out why the gripper, or any joint, does not move.

    Each joint moves by a few degrees, and the jaws open and close, so empty them first. In a
    terminal it guides what only hands can do. Without --port or --sim, the running graph does it.
    """
    from so101.jobs.bug_report import write_report
    from so101_diagnostics.doctor.diagnosis import no_finding

    if out is not None and out.exists():
        raise BadInputError(f"{out} exists.", f"Move it, or give --out {unused_name(out)}.")
    if out is not None and not out.parent.is_dir():
        raise BadInputError(f"There is no folder {out.parent}.", "Give --out another file.")
    with opened(replace(target, twin_adopts=False)) as session:
        diagnosis = session.diagnose(lambda step: note(f"  checking: {step}"))
        if out is not None:
            named = target.port, target.config, target.calibration
            write_report(session, diagnosis, out, [path for path in named if path])
            note(f"Wrote {out}, for a bug report.")
    findings, unchecked = [asdict(found) for found in diagnosis.findings], diagnosis.unchecked

    output = Output(as_json)
    for found in findings:
        title = f"{found['code']} ({found['joint']})" if found["joint"] else found["code"]
        output.say(f"\n{title}\n  {found['evidence']}\n  Next: {found['next_step']}")
    summary = findings[0]["evidence"] if findings else no_finding(unchecked)
    if not findings:
        output.say(f"\n{summary}")
    for text in unchecked:
        output.say(f"Not checked: {text}")
    output.finish({"findings": findings, "unchecked": unchecked, "summary": summary}, not findings)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 devices --port /dev/ttyACM0")(devices)
    example = "Example: so101 doctor --port /dev/ttyACM0\nOn a twin: so101 doctor --sim --fault jam"
    app.command(epilog=example)(doctor)
