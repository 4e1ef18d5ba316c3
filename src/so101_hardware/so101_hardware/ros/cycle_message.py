"""A Cycle as a ServoCycle message, and back."""

from dataclasses import fields

import numpy as np

from so101_core.limits import Limit
from so101_hardware.bus.replies import ServoTelemetry
from so101_hardware.calibration.joint_map import Calibration, JointCalibration
from so101_hardware.driver.cycle import Cycle
from so101_interfaces.msg import ServoCycle
from so101_ros import convert

CYCLE_TOPIC = "servo_cycle"

_GAINS = ("p_gain", "i_gain", "d_gain")
_CALIBRATION = tuple(field.name for field in fields(JointCalibration))


def cycle_msg(cycle: Cycle) -> ServoCycle:
    message = ServoCycle(header=convert.header(cycle.time), limit=str(cycle.limit))
    names = (*ServoTelemetry._fields, "goal", *_GAINS)
    columns = (*zip(*cycle.readings, strict=True), cycle.goals, *cycle.gains)
    for name, values in zip(names, columns, strict=True):
        getattr(message, name)[:] = values
    for name in _CALIBRATION:
        getattr(message, name)[:] = [getattr(joint, name) for joint in cycle.calibration.joints]
    return message


def cycle_from(message: ServoCycle) -> Cycle:
    def rows(names: tuple[str, ...]) -> "zip[tuple[int, ...]]":
        return zip(*(getattr(message, name).tolist() for name in names), strict=True)

    return Cycle(
        convert.seconds(message.header.stamp),
        [ServoTelemetry._make(row) for row in rows(ServoTelemetry._fields)],
        message.goal.astype(float),
        np.array([getattr(message, name) for name in _GAINS], dtype=int),
        Calibration(tuple(JointCalibration(*row) for row in rows(_CALIBRATION))),
        Limit(message.limit),
    )
