"""The free play that the encoder can see.

A servo that holds its goal hides its play. So one joint at a time is left without torque, balanced
upright, while its neighbour leans slowly to and fro. The link tips through its play at a torque too
small to turn the gear, and the encoder jumps. Gravity cannot do that to shoulder_pan or wrist_roll.
"""

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, gauss_newton, judged
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, ELBOW, FLEX, LIFT
from so101_core.trajectory import Trajectory
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import PERIOD
from so101_hardware.driver.torques import HINGES

_ROCKERS = {LIFT: FLEX, ELBOW: FLEX, FLEX: ELBOW}
_LEGS = 5  # tippings of each joint; enough for a median, and for the two shortest jumps
_SPARE_LEGS = 1  # tippings that are not counted, since the first starts anywhere in the play
_FIRST_LEAN = 0.2  # rad of the neighbour, which seats the play on one side to begin with
_LEAN = 0.55  # rad; bounds how far the neighbour leans to make the link tip
_LEANING_SPEED = 0.3  # rad/s; slow, so that gravity tips the link, and not inertia
_TIPPED = 1.5 * sts.TICK  # rad; less may be the encoder's rounding
_FALLING = 0.08  # rad; more than any play, so the link is turning the gear and must be caught
_TIPPING_TIME = 0.45  # s for the link to cross its play and come to rest
_NEAR_STOP = 0.17  # rad kept from a stop, which lies that far inside if the zero is 8 deg off
_GAIN = 32  # P gain; high, so that the other joints stand firm
_GEAR_TURNS = 1.5 * sts.DRY_FRICTION
"""N*m between tipping one way and the other. More than this has turned the gear instead."""


def measure(tested: ArmUnderTest) -> Raw:
    torques = tested.driver.arm.torques

    def imbalance(hinges: Array) -> Array:
        return np.asarray(torques.gravity(tested.pose(hinges))[HINGES] / 1e-3)

    upright = tested.pose(gauss_newton(imbalance, np.array([0, tested.model.straight_elbow, 0]))[0])
    legs = {}
    for joint, rocker in _ROCKERS.items():
        tested.go(upright - np.eye(5)[rocker] * _FIRST_LEAN)
        tested.tune(_GAIN)
        tested.wait(0.3)
        others = np.arange(5) != joint
        tested.tune(_GAIN, share=1.0 * others, ceiling=np.where(others, np.inf, 0))
        legs[ARM_JOINTS[joint]] = _rock(tested, upright, joint, rocker)
    tested.tune()
    return legs


def _rock(tested: ArmUnderTest, upright: Array, joint: int, rocker: int) -> list[list[float]]:
    """For each tipping, the torque that began it and the angle at which it ended."""
    ticks, gravity = tested.driver.monitor.ticks, tested.driver.arm.torques.gravity
    legs: list[list[float]] = []
    first = ticks()[joint]
    for leg in range(_LEGS):
        end = upright + np.eye(5)[rocker] * _LEAN * (-1) ** leg
        end = np.clip(end, tested.model.lower[:5] + _NEAR_STOP, tested.model.upper[:5] - _NEAR_STOP)
        seconds = abs(end - tested.driver.arm.reference)[rocker] / _LEANING_SPEED + PERIOD
        motion, start = tested.driver.follow(Trajectory(np.array([seconds]), end[None])), ticks()
        way = (
            np.sign(gravity(tested.driver.arm.reference) - gravity(end))
            * tested.driver.map.sign[:5]
        )
        while not motion.done and way[joint] * (ticks() - start)[joint] * sts.TICK < _TIPPED:
            tested.wait(PERIOD)
            if abs(ticks()[joint] - first) * sts.TICK > _FALLING:
                tested.glide(tested.driver.arm.reference, PERIOD)
                return legs
        here = tested.driver.arm.reference
        tested.glide(here, _TIPPING_TIME)
        angle = float(ticks()[joint] - first) * sts.TICK
        legs.append([float(gravity(here)[joint]), angle])
    return legs


def fit(raw: Raw) -> list[Estimate]:
    estimates = []
    for name, legs in raw.items():
        torques, jumps = np.abs(np.diff(np.reshape(legs[_SPARE_LEGS:], (-1, 2)), axis=0)).T
        if len(legs) < _LEGS:
            note = (
                "The link turned the gear as it tipped, which much play or little friction allows."
            )
        elif np.median(torques) > _GEAR_TURNS or np.median(jumps) < _TIPPED:
            note = "The link did not tip: the encoder sees under two ticks, or the joint is stiff."
        else:
            # The knock at the end of a jump can turn the gear, which only ever lengthens it.
            value, runner_up = np.sort(jumps)[:2]
            sigma, note = max(runner_up - value, sts.TICK), "What the encoder sees of it."
            estimates.append(
                judged("backlash", name, value, sigma, "rad", (_TIPPED, 0.05), 0.4, note)
            )
            continue
        estimates.append(Estimate("backlash", name, None, None, "rad", note))
    return estimates
