"""The Operator port on a twin: someone who does what is asked, and says only what eyes can see."""

from collections.abc import Callable

import numpy as np

from so101_core.frames import TOOL_FRAME, UP, Array, apply, transform
from so101_core.joints import FLEX, GRIPPER, JOINTS, ROLL
from so101_core.kinematics import GRAVITY, ArmModel
from so101_core.operator import OperatorRequest
from so101_hardware.bus import sts3215 as sts
from so101_sim.faults.injection import Faults
from so101_sim.twin import Twin
from so101_sim.world import loads

_POSE_ERROR = np.radians(3)  # standard deviation of a pose that is set by eye
_HAND_STEP = 0.1  # rad between two poses that the encoders are shown
_PUSH = 3.0  # N sideways, as by one finger
_PUSHING_TIME = 1.0  # s; long enough for the arm to yield
_AWAY = (-0.5, 0.5, 0.05)  # m; behind the arm, and out of its reach


class SimulatedOperator:
    def __init__(self, twin: Twin, faults: Faults, model: ArmModel) -> None:
        self._twin, self._faults, self._model = twin, faults, model
        self._rng = np.random.default_rng([7, twin.scenario.seed])
        self.asked: list[OperatorRequest] = []

    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        self.asked.append(request)
        bus, joint = self._twin.bus, request.joint or 0
        if request.kind in ("neutral_pose", "roll_wrist", "sweep", "fold"):
            self._twin.plant.held = True
            for pose in self._poses(request.kind):
                self._move(pose, meanwhile or (lambda: self._twin.advance(0.02)))
            self._twin.plant.held = request.kind != "fold"
        elif request.kind in ("hang_weight", "remove_weight"):
            loads.hang(self._twin.plant, request.mass)
            self._spend(0.5, meanwhile)
        elif request.kind == "push_arm":
            for force in (0, _PUSH, 0):
                loads.push(self._twin.plant, (0, force, 0))
                self._spend(_PUSHING_TIME, meanwhile)
        elif request.kind in ("offer_cube", "release_cube", "take_cube"):
            self._handle_cube(request, meanwhile)
        elif request.kind != "support_arm":
            powered = bus.powered or request.kind == "check_power"
            bus.switch(False)
            cable = bus.cables[joint]
            if request.kind in ("reseat_cable", "swap_cable"):
                cable.loose, cable.broken = False, cable.broken and request.kind != "swap_cable"
            bus.alone = joint if request.kind == "connect_alone" else None
            bus.switch(powered)
        self._twin.advance(0.1)
        return True

    def says(self, request: OperatorRequest) -> bool | None:
        self.asked.append(request)
        joint, plant = request.joint or 0, self._twin.plant
        servo, jaw = plant.servos[joint], plant.true_joints()[GRIPPER]
        blinking = servo.locked_up or servo.status & servo.get(sts.BLINK_ON)
        middle = (self._model.lower[GRIPPER] + self._model.upper[GRIPPER]) / 2
        answers = {
            "blinking": blinking and self._twin.bus.powered and not servo.dead,
            "jaws_shut": jaw < middle,
            "jaws_open": jaw > middle,
            "in_the_way": ("obstruction", joint) in self._faults.present,
            "turns_by_hand": ("jam", joint) not in self._faults.present,
            "built_mirrored": servo.mounting < 0,
            "another_servo": True,
        }
        return bool(answers[request.kind]) if request.kind in answers else None

    def _spend(self, seconds: float, meanwhile: Callable[[], None] | None) -> None:
        end = self._twin.time + seconds
        while self._twin.time < end:
            (meanwhile or (lambda: self._twin.advance(0.02)))()

    def _handle_cube(self, request: OperatorRequest, meanwhile: Callable[[], None] | None) -> None:
        """The hand bears the cube's weight until it lets go; then the load pulls as well."""
        plant = self._twin.plant
        self._spend(0.5, meanwhile)
        hanging = {"offer_cube": 0.0, "release_cube": request.mass}.get(request.kind)
        extra = 0.0 if hanging is None else hanging - self._twin.scenario.conditions.cube_mass_kg
        plant.data.body("cube").xfrc_applied[:3] = -extra * GRAVITY * UP
        if request.kind == "offer_cube":
            tool, half = plant.data.body(TOOL_FRAME), plant.model.geom("cube").size[0]
            pad = transform(tool.xpos, tool.xmat.reshape(3, 3))
            loads.put_cube(plant, apply(pad, (-half - 0.001, 0, 0)), tool.xquat)
        elif request.kind == "take_cube":
            loads.put_cube(plant, _AWAY)

    def _poses(self, kind: str) -> list[Array]:
        lower, upper = self._stops()
        pose, slip = self._twin.plant.true_joints(), self._rng.normal(0, _POSE_ERROR, 6)
        if kind == "neutral_pose":
            return [slip + np.eye(6)[GRIPPER] * (lower + upper) / 2]
        if kind == "roll_wrist":
            pose[ROLL] = self._model.level_roll + slip[ROLL]
            return [pose]
        if kind == "fold":
            return [np.array([-0.8, lower[1], upper[2], lower[FLEX], 0, lower[GRIPPER]])]
        swept = np.eye(6, dtype=bool)[np.arange(6) != ROLL]
        return [np.where(only, end, pose) for only in swept for end in (lower, upper)] + [pose]

    def _stops(self) -> tuple[Array, Array]:
        """A seized joint goes nowhere."""
        joints = [self._twin.plant.model.joint(name) for name in JOINTS]
        seized = np.array([servo.dry_friction > 1 for servo in self._twin.plant.servos])
        here = self._twin.plant.true_joints()
        lower, upper = np.where(seized, here, np.array([joint.range for joint in joints]).T)
        return lower, upper

    def _move(self, pose: Array, wait: Callable[[], None]) -> None:
        start, pose = self._twin.plant.true_joints(), np.clip(pose, *self._stops())
        for between in np.linspace(start, pose, 2 + int(np.abs(pose - start).max() / _HAND_STEP)):
            self._twin.plant.put(between)
            wait()
