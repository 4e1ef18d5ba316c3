"""One examination of a twin with known faults, and whether the first finding was right."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from so101_core.config import Config
from so101_core.joints import JOINTS, ROLL
from so101_diagnostics.doctor.diagnosis import Diagnosis, diagnose
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import read_calibration
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver
from so101_sim.direct import TwinCamera, TwinClock
from so101_sim.faults.fault_names import FAULT_KINDS, parse_fault
from so101_sim.faults.injection import Faults
from so101_sim.people.operator import SimulatedOperator
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import sample_scenario

POSTURES = ("parked", "home", "reaching", "fallen")

_NOTICED_AFTER = 3.0
_WIDEST_ROLL = 2.6  # rad

# Cheapest question first. Of two faults in one row, either may be named first.
_ORDER = (
    "no_port",
    (
        "no_reply chain_break broken_cable bad_socket wrong_id wrong_baud duplicate_id factory "
        "locked_up dead_servo"
    ),
    "voltage low_voltage",
    "flaky_link",
    "overheat overload",
    "torque_off",
    "multi_turn",
    "jam dead_motor",
    "obstruction inverted mirrored range_too_wide calibration_mismatch uncalibrated",
)
_RANK = {name: rank for rank, row in enumerate(_ORDER) for name in row.split()}


@dataclass(frozen=True)
class Trial:
    faults: Sequence[str] = ()
    profile: str = "measured"
    seed: int = 0
    posture: str = "parked"
    operator: bool = True
    camera: bool = False
    file: bool = False
    """Whether the doctor is given the arm's calibration, as it was before the faults."""

    def answers(self) -> list[tuple[str | None, str | None]]:
        """The codes and joints that are right as a first finding."""
        faults = [fault for fault in map(parse_fault, self.faults) if fault[0] in _RANK]
        first = min((_RANK[name] for name, _ in faults), default=0)
        return [
            (FAULT_KINDS[name].code, None if joint is None else JOINTS[joint])
            for name, joint in faults
            if _RANK[name] == first
        ]

    def is_right(self, diagnosis: Diagnosis) -> bool:
        if not diagnosis.findings:
            return not self.answers()
        first = diagnosis.findings[0]
        return any(first.code == code and at in (None, first.joint) for code, at in self.answers())


@dataclass(frozen=True)
class TrialResult:
    diagnosis: Diagnosis
    seconds: float
    """Simulated, with the wire's delays and timeouts."""
    asked: tuple[str, ...]
    tripped: bool
    """Whether a servo's protection tripped once the doctor had begun to move joints."""
    moved: float
    """Radians between the joints before and after, at most."""


def run_trial(trial: Trial, config: Config) -> TrialResult:
    scenario = sample_scenario(config, profile_named(trial.profile), trial.seed, trial.seed)
    with closing(Twin(config, scenario)) as twin:
        config = twin.config
        expectation = Expectation(
            read_calibration(ServoBus(MemoryLink(twin.bus))) if trial.file else None
        )
        _take_posture(twin, config, trial)
        faults, clock = Faults(twin), TwinClock(twin)
        faults.set(trial.faults)
        twin.advance(_NOTICED_AFTER)
        steps: list[str] = []

        def enter(step: str) -> None:
            if "jam" not in steps:  # before that step the doctor moves nothing
                twin.judge.begin()
            steps.append(step)

        operator = SimulatedOperator(twin, faults, config.arm.nominal)
        before, began = twin.plant.true_joints(), twin.time
        diagnosis = diagnose(
            partial(MemoryLink, twin.bus, twin.advance),
            clock,
            config,
            expectation,
            operator if trial.operator else None,
            TwinCamera(twin, "wrist", clock) if trial.camera else None,
            enter,
        )
        return TrialResult(
            diagnosis,
            twin.time - began,
            tuple(request.kind for request in operator.asked),
            "jam" in steps and twin.judge.verdict().violation == "protection_trip",
            float(np.abs(twin.plant.true_joints() - before).max()),
        )


def _take_posture(twin: Twin, config: Config, trial: Trial) -> None:
    """Parked and fallen have their torque off. At home and reaching, the servos hold the arm up."""
    if trial.posture == "parked":
        return
    rng = np.random.default_rng([8, trial.seed])
    driver = Driver(ServoBus(MemoryLink(twin.bus)), config.arm.nominal, config, twin.time)
    arm, pose = DirectArm(driver, DrivingClock(TwinClock(twin), driver)), driver.paths.home
    if trial.posture != "home":
        pose = rng.uniform([-1.2, -0.6, -0.6, -0.5, -2], [1.2, 0.1, 0.3, 0.5, 1])
    # A roll whose zero is far off must not be driven into its stop.
    roll = pose[ROLL] + np.radians(twin.scenario.rig.zero_error_deg[ROLL])
    pose = np.append(pose[:ROLL], np.clip(roll, -_WIDEST_ROLL, _WIDEST_ROLL))
    arm.start_grip(rng.uniform(0, 1.5))
    arm.follow(driver.paths.free_move(arm.joints(), pose, pace=0.6))
    driver.close()
    if trial.posture == "fallen":
        twin.bus.switch(False)
        twin.advance(2.5)
        twin.bus.switch(True)
