"""Grip force against slip: the jaws ease off a cube of known weight until it falls out.

Friction in the gear keeps the jaw pressed while the motor eases off, so it adds to the motor's
torque here. The gripper's strength and friction are taken to be the usual ones, since no weight can
load it alone.
"""

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, judged
from so101_calibration.identification.sag import EASY_POSE
from so101_core.errors import CancelledError
from so101_core.frames import TOOL_FRAME, length
from so101_core.joints import GRIPPER
from so101_core.kinematics import GRAVITY, ArmModel
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import PERIOD

_SHARES = (0.3, 0.15, 0.07, 0.01, 0.0)  # of arm.grip_effort, in turn, until the cube falls
_HOLDING_TIME = 0.4  # s at each share, for a slipping cube to fall
_GONE = 0.1  # radians that the jaw closes without the cube
_STRENGTH_DOUBT = 0.3  # share by which the jaw's servo may differ; no weight can measure it


def measure(tested: ArmUnderTest, operator: Operator, mass: float) -> Raw | None:
    """None if the operator gives up."""
    driver, closed, pose = tested.driver, tested.model.lower[GRIPPER], tested.pose(EASY_POSE)

    def ask(kind: str, text: str) -> bool:
        return operator.do(
            OperatorRequest(kind, text, mass=mass), lambda: tested.clock.sleep(PERIOD)
        )

    tested.go(pose)
    tested.arm.grip(tested.config.pick.jaw_opening)
    if not ask(
        "offer_cube",
        f"Tape a string to the cube, with a load that makes {mass * 1e3:g} g of it all. Hold the "
        "cube against the fixed jaw's pad, with your fingers clear. The jaw will close.",
    ):
        return None
    held = tested.arm.grip(closed)
    let_go = ask(
        "release_cube", "Let go of the cube and its load. They will fall: put a cushion there."
    )
    steps = []
    for share in (1.0, *_SHARES) if held.stalled and let_go else ():
        effort = share * tested.config.arm.grip_effort
        driver.grip(closed if share else tested.arm.joints()[GRIPPER], effort or None)
        tested.wait(_HOLDING_TIME)
        duty = -float((driver.map.sign * driver.monitor.duties())[GRIPPER])
        # An eased jaw may not close by itself, so it feels for the cube.
        driver.grip(closed)
        tested.wait(0.25)
        gone = bool(tested.arm.joints()[GRIPPER] < held.position - _GONE)
        steps.append([duty * sts.stall_torque(tested.volts), gone])
        if gone:
            break
    if not ask("take_cube", "Take the cube away."):
        raise CancelledError(
            "The jaws may still hold the cube.", "Take it away, and run this again."
        )
    tested.arm.grip(tested.config.pick.jaw_opening)
    return {"mass": mass, "steps": steps} if let_go else None


def forces(raw: Raw, model: ArmModel) -> list[float]:
    """Newtons on each pad, at each step."""
    pose = np.zeros(6)
    hinge = model.bodies(pose)[GRIPPER + 1]
    reach = model.link_pose(pose, TOOL_FRAME)[:3, 3] - hinge[:3, 3]
    lever = length(np.cross(hinge[:3, 2], reach))
    motor, gear = np.array([torque for torque, _ in raw["steps"]]), sts.LOAD_FRICTION[GRIPPER]
    closed = (motor[:1] - sts.DRY_FRICTION) / (1 + gear)
    kept = (motor.clip(min=0) + sts.DRY_FRICTION) / (1 - gear)
    return list((np.minimum(closed, kept) / lever).tolist())


def fit(raw: Raw, model: ArmModel) -> list[Estimate]:
    quantity, pressed = f"grip force at which {raw['mass'] * 1e3:g} g slips", forces(raw, model)
    if not pressed:
        note = "The jaws closed on nothing."
    elif len(pressed) == 1:
        note = "It fell at the full arm.grip_effort."
    elif not raw["steps"][-1][1]:
        note = f"It held down to {pressed[-1]:.1f} N, which the gear keeps up by itself."
    else:
        force = float(np.mean(pressed[-2:]))
        doubt = float(np.hypot((pressed[-2] - pressed[-1]) / 2 / force, _STRENGTH_DOUBT))
        friction, note = raw["mass"] * GRAVITY / 2 / force, "If the servo is a usual one."
        pads = f"pads' friction, from {raw['mass'] * 1e3:g} g"
        return [
            judged(quantity, "gripper", force, doubt * force, "N", (0.1, 20), 0.4, note),
            judged(pads, "gripper", friction, doubt * friction, "", (0.05, 2), 0.4, note),
        ]
    return [Estimate(quantity, "gripper", None, None, "N", note)]
