"""The arm under test: moves it through the driver, under all of its rules, and reads it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import Array
from so101_core.ports import Clock
from so101_core.trajectory import Trajectory
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.driver.softness import Softness

_MOST_DUTY = 0.62
"""Share of the full duty. No pose is used in which lifting needs more; a servo trips at 0.8."""
_MOST_OF_STALL = 0.75  # share of the datasheet's stall torque; a bound that needs no fit
_SWING = 0.08  # rad to each side that a sweep is to move a joint; well beyond its free play
_DROOP = np.array([0, 0.2, 0.2, 0, 0])  # rad below its pose, at which a weight may leave the arm
_SPARE_LAG = 1.3  # times the expected lag that the reference swings wider, for a stiffer gear
_CATCHING_UP = 0.2  # s at the end of a pass, for the joint to reach its reference
_MIDDLE = 0.04  # rad to each side within which a pass is read, away from its turning points


_HEADROOM = 0.19  # m; zeros 8 deg off and a weak servo's sag lower the fingertips by up to 0.14
_PACE = 0.45  # share of the usual speed, since little is fed forward
_TRAVEL_GAIN = 24  # P gain between poses; at the usual one, a weak servo would lag far
_LOADED_PACE = 0.2  # share of the usual speed with a weight, which leaves little torque to spare
_MOST_LAG = 0.25  # rad, well within the 0.4 at which the driver gives a move up
_UNWEIGHED_MARGIN = 1.5  # times the payload, until a weight has shown the servos' strength
_SETTLING = 0.6  # s after the load has changed, for the collision detector to get used to it


class Reading(NamedTuple):
    time: float
    joints: Array
    reference: Array
    goal: Array
    duty: Array
    speed: Array
    fresh: Array
    """Whether each servo answered in this cycle."""


class ArmUnderTest:
    def __init__(self, driver: Driver, clock: Clock, config: Config) -> None:
        self.driver, self.clock, self.config = driver, clock, config
        self.arm, self.model = DirectArm(driver, clock), driver.workcell.model
        self.payload = 0.0

    @property
    def volts(self) -> float:
        return self.driver.monitor.volts()

    def pose(self, hinges: Sequence[float] | Array) -> Array:
        return np.array([0.0, *hinges, self.model.level_roll])

    def bears(self, pose: Array, payload: float) -> bool:
        """Whether the servos can hold this pose with a payload, by what is known of them."""
        torques = self.driver.arm.torques
        most = torques.stall_torque(np.full(5, _MOST_DUTY), self.volts)
        most = (most - torques.friction) / (1 + torques.load_friction)
        most = np.minimum(most, _MOST_OF_STALL * sts.motor(self.volts).output_per_volt * self.volts)
        payload *= 1 if torques.weighed else _UNWEIGHED_MARGIN
        poses = (pose, pose + _DROOP) if payload > 0 else (pose,)
        return all(np.all(np.abs(torques.gravity(q, payload)) < most) for q in poses)

    def tune(
        self,
        gain: int | None = None,
        share: Array | float = 1.0,
        ceiling: Array | float = np.inf,
        wary: bool = True,
    ) -> None:
        """No trim, and nothing fed forward but this share of gravity."""
        gain = gain or self.config.arm.p_gain
        self.driver.soften(
            Softness(gain, ceiling, bare=True, share=share, payload=self.payload, wary=wary)
        )
        while self.driver.retuning:
            self.wait(PERIOD)

    def carry(self, payload: float) -> None:
        """The load has changed. It must not be new to the driver when the arm moves."""
        self.payload = payload
        self.tune()
        self.wait(_SETTLING)

    def go(self, pose: Array) -> None:
        """At a high gain, since a weak servo lags far without the usual feed-forward."""
        height = self.model.tool_pose(pose)[2, 3] - self.config.table.height
        if height < _HEADROOM:
            raise OutOfReachError(
                f"A test pose has the fingertips {height:.2f} m above the table, and needs "
                f"{_HEADROOM}.",
                "Check table.height and arm.model in the configuration.",
            )
        self.tune(_TRAVEL_GAIN)
        start = np.append(self.driver.arm.reference, self.arm.joints()[5])
        pace = _LOADED_PACE if self.payload else self._bearable_pace(start[:5], pose)
        self.play(self.driver.paths.free_move(start, pose, pace), patient=True)

    def _bearable_pace(self, start: Array, end: Array) -> float:
        """On a low supply, lifting the arm leaves little torque for speed."""
        torques, pace = self.driver.arm.torques, _PACE
        most = torques.stall_torque(np.full(5, _MOST_DUTY), self.volts)
        for pose in (start, (start + end) / 2, end):
            load = torques.gravity(pose)
            spare = most - load * np.sign(end - start) - torques.friction_under(load)
            pace = min(pace, np.min(spare / torques.damping(self.volts)) / self.config.arm.speed)
        return max(_LOADED_PACE, float(pace))

    def sweep(self, pose: Array, seconds: float, moved: Array) -> tuple[Reading, Reading]:
        """Through the pose and back. Each joint's means where it passed the middle.

        A gear that stands hides any torque up to its friction, so only a turning one tells. The
        reference swings wider by what the friction should take, and `moved` masks the joints.
        """
        torques, softness = self.driver.arm.torques, self.driver.arm.softness
        assert softness is not None
        stiffness = torques.strength * sts.stiffness(softness.gain, self.volts)
        friction = torques.friction_under(torques.gravity(pose, self.payload))
        lag = (friction + torques.damping(self.volts) * 4 * _SWING / seconds) / stiffness
        reach = moved * (_SWING + _SPARE_LAG * lag)
        self.glide(pose + reach, 0.5)
        self.wait(_CATCHING_UP)
        passes = [
            self.glide(pose + side * reach, seconds) + self.glide(pose + side * reach, _CATCHING_UP)
            for side in (-1, 1)
        ]
        angles = np.array([reading.joints for readings in passes for reading in readings])
        middle = (angles.max(axis=0) + angles.min(axis=0)) / 2
        return _passing(passes[0], middle), _passing(passes[1], middle)

    def glide(self, pose: Array, seconds: float) -> list[Reading]:
        """At a constant speed."""
        return self.play(Trajectory(np.array([seconds]), pose[None]))

    def play(self, trajectory: Trajectory, patient: bool = False) -> list[Reading]:
        """With `patient`, a joint at its full duty is waited for as long as it still turns."""
        motion, readings = self.driver.follow(trajectory, awaited=True), []
        while not motion.done:
            readings.append(reading := self.wait(PERIOD))
            lag = reading.reference - reading.joints
            if patient and np.any((np.abs(lag) > _MOST_LAG) & (reading.speed * lag > 0)):
                self.driver.arm.postpone(PERIOD)
        if motion.error is not None:
            raise motion.error
        return readings

    def wait(self, seconds: float) -> Reading:
        servos = self.driver.monitor.servos[:5]
        goal, heard = self.driver.arm.goal, [servo.heard for servo in servos]
        self.clock.sleep(seconds)
        return Reading(
            max(servo.heard for servo in servos),
            self.arm.joints()[:5],
            self.driver.arm.reference,
            goal,
            (self.driver.map.sign * self.driver.monitor.duties())[:5],
            (self.driver.map.sign * self.driver.monitor.speeds())[:5],
            np.array([servo.heard > then for servo, then in zip(servos, heard, strict=True)]),
        )


def _passing(readings: list[Reading], middle: Array) -> Reading:
    """The mean over each joint's travel near the middle, so that standing counts for nothing."""
    times, *columns, fresh = map(np.array, zip(*readings, strict=True))
    speeds = columns[-1] = np.gradient(gaussian_filter1d(columns[0], 3, axis=0), PERIOD, axis=0)
    weights = np.abs(speeds) * np.exp(-(((columns[0] - middle) / _MIDDLE) ** 4)) + 1e-9
    joints, reference, goal, duty, speed = (np.average(column, 0, weights) for column in columns)
    return Reading(times[-1], joints, reference, goal, duty, speed, np.asarray(fresh.any(axis=0)))
