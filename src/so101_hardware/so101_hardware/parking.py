"""Folds the arm before its torque goes off, so that it has nowhere to fall."""

import numpy as np

from so101_core.config import Config
from so101_core.paths import PathPlanner
from so101_core.ports import Clock
from so101_hardware.direct import DirectArm
from so101_hardware.driver import Driver

_PACE = 0.7
_FADE_TIME = 0.8
_FADE_STEPS = 16


def park(driver: Driver, clock: Clock, paths: PathPlanner, config: Config) -> None:
    """`clock` must keep the driver ticking. If this raises, the torque is still on."""
    arm = DirectArm(driver, clock)
    arm.follow(paths.free_move(arm.joints(), np.array(config.arm.park), _PACE))
    # A fifth of the torque carries the folded arm; below that it sinks onto its stops.
    for share in np.linspace(0.2, 0, _FADE_STEPS):
        driver.weaken(share)
        clock.sleep(_FADE_TIME / _FADE_STEPS)
    driver.let_go()
