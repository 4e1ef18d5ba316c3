"""One file for a bug report. It names no person, computer, folder or serial number."""

import json
import os
import platform
import re
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from so101.session.base import Session
from so101_core.errors import So101Error
from so101_core.files import write_whole
from so101_core.processor import usable_cores
from so101_diagnostics.doctor.diagnosis import Diagnosis
from so101_hardware.bus.inventory import servo_table
from so101_hardware.calibration.joint_map import read_calibration
from so101_hardware.calibration_file import lerobot_table

FORMAT, VERSION = "so101-bug-report", 1
_LIBRARIES = (
    "so101",
    "numpy",
    "opencv-python-headless",
    "pyserial",
    "mujoco",
    "onnxruntime",
    "torch",
)
_ROOT = r"(?:/|[A-Za-z]:\\)"  # or a drive, on Windows
_PATH = re.compile(rf"(?<![\w/])(?!/dev/(?:tty|video)[A-Za-z]*\d+\b){_ROOT}[^\s'\"]*[^\s'\".,:;)]")


def write_report(session: Session, diagnosis: Diagnosis, file: Path, given: list[Path]) -> None:
    """`given` are the paths that the user has named, which the findings may repeat."""
    arm, cameras = session.config.arm, session.config.cameras
    installed = {each.name.lower(): each.version for each in metadata.distributions()}
    report = {
        "format": FORMAT,
        "version": VERSION,
        "versions": {name: installed.get(name) for name in _LIBRARIES}
        | {"python": platform.python_version(), "ros": os.environ.get("ROS_DISTRO")},
        "system": {"name": platform.system(), "release": platform.release()}
        | {"machine": platform.machine(), "cores": usable_cores()},
        "simulated": session.simulated,
        "arm": arm.model_dump(include={"model", "camera_mount", "baud_rate", "p_gain"}),
        "cameras": [each.model_dump(include={"width", "height"}) for _, each in cameras],
        **_from_the_bus(session),
        "findings": [asdict(found) for found in diagnosis.findings],
        "unchecked": diagnosis.unchecked,
    }
    private = [str(path) for path in given if _PATH.match(str(path)) or not path.is_absolute()]
    write_whole(file, json.dumps(_without_paths(report, private), indent=1) + "\n")


def _from_the_bus(session: Session) -> dict[str, Any]:
    """As much as it gives."""
    found: dict[str, Any] = {"servos": None, "calibration": None, "bus_error": None}
    try:
        with session.bus() as bus:
            found["servos"] = servo_table(bus)
            found["calibration"] = lerobot_table(read_calibration(bus))
    except So101Error as error:
        found["bus_error"] = str(error)
    return found


def _without_paths(value: Any, private: list[str]) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(each, private) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_paths(each, private) for each in value]
    if not isinstance(value, str):
        return value
    for path in private:
        value = re.sub(rf"(?<![\w/]){re.escape(path)}(?![\w/])", "PATH", value)
    return _PATH.sub("PATH", value.replace(str(Path.home()), "/home"))
