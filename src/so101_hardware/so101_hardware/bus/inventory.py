"""What is on a serial port, as plain data. It only reads."""

from contextlib import closing
from typing import Any

from so101_core.errors import So101Error
from so101_core.joints import JOINTS
from so101_core.shell import quoted
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.scan import QUICK_ROUNDS, Presence, roll_call
from so101_hardware.bus.serial_ports import LOW_LATENCY_MS, latency_timer_ms
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

_VERSION_READS = 5  # tries, since a flaky cable loses replies
_LOWER_LATENCY = (
    """echo 'ACTION!="remove", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", """
    f"""ATTR{{latency_timer}}="{LOW_LATENCY_MS}"' """
    "| sudo tee /etc/udev/rules.d/99-so101-ftdi.rules && sudo udevadm control --reload-rules "
    "&& sudo udevadm trigger --subsystem-match=usb-serial"
)


def inventory(port: str, baud_rate: int) -> dict[str, Any]:
    rows = [_row(name, Presence(n), None) for name, n in zip(JOINTS, SERVO_IDS, strict=True)]
    problem, latency, scanned = None, None, False
    try:
        with closing(ServoBus(SerialLink(port, baud_rate))) as bus:
            latency = latency_timer_ms(port)  # now that opening has tried to lower it
            rows, scanned = servo_table(bus), True
    except So101Error as error:
        problem = str(error)
    if problem is None and any(row["alarms"] or not row["responding"] for row in rows):
        count = sum(row["responding"] for row in rows)
        alarms = ", with alarms" if any(row["alarms"] for row in rows) else ""
        advice = f"'so101 doctor --port {quoted(port)}' finds the cause."
        problem = f"{count} of 6 servos answer{alarms}. {advice}"
    adapter = {"latency_timer_ms": latency, "warning": _latency_warning(latency)}
    return {"port": port, "problem": problem, "scanned": scanned, **adapter, "servos": rows}


def servo_table(bus: ServoBus) -> list[dict[str, Any]]:
    servos, versions = roll_call(bus, QUICK_ROUNDS), dict[int, bytes]()
    for _ in range(_VERSION_READS):
        if ids := [s.id for s in servos if s.responding and s.id not in versions]:
            versions |= bus.read_block(ids, sts.FIRMWARE_MAJOR.address, 2)
    return [_row(name, s, versions.get(s.id)) for name, s in zip(JOINTS, servos, strict=True)]


def _latency_warning(latency_ms: int | None) -> str | None:
    if latency_ms is None or latency_ms <= LOW_LATENCY_MS:
        return None
    return (
        f"This FTDI adapter's latency timer stays at {latency_ms} ms, which delays every reply "
        f"and slows the 100 Hz loop. To set it to {LOW_LATENCY_MS} ms for good, run this (outside "
        f"any container):\n{_LOWER_LATENCY}"
    )


def _row(joint: str, servo: Presence, version: bytes | None) -> dict[str, Any]:
    reading = servo.telemetry if servo.responding else None
    return {
        "id": servo.id,
        "joint": joint,
        "responding": servo.responding,
        "alarms": sts.alarm_names(reading.status) if reading else [],
        "voltage": reading.voltage if reading else None,
        "temperature": reading.temperature if reading else None,
        "firmware": f"{version[0]}.{version[1]}" if version else None,
    }
