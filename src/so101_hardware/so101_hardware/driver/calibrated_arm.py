"""All that follows from one calibration: the joint map, its stored fits, and the joints' range."""

import numpy as np

from so101_core.alignment import stored_alignment
from so101_core.config import Config
from so101_core.joints import ROLL
from so101_core.kinematics import ROLL_SEAM, ArmModel
from so101_core.workcell import Workcell
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import Calibration, JointMap
from so101_hardware.dynamics_file import stored_dynamics


class CalibratedArm:
    def __init__(
        self, calibration: Calibration, nominal: ArmModel, config: Config, expected: Expectation
    ) -> None:
        """Raises BadInputError if a file that is stored for this calibration cannot be used."""
        self.calibration, self.nominal = calibration, nominal
        self.map = JointMap(calibration, nominal)
        alignment = stored_alignment(
            expected.fits if expected.aligned else None,
            calibration.identity,
            bind=config if expected.whole_config else None,
        )
        self.workcell = Workcell(config, alignment)
        self.dynamics = stored_dynamics(
            expected.fits if expected.with_dynamics else None, calibration.identity
        )
        zeros = np.append(alignment.zeros, 0.0)
        self.lower, self.upper = self.map.lower + zeros, self.map.upper + zeros
        """The six joints' range, in corrected radians."""
        # The roll's calibrated range is the whole turn, which says nothing of its stops.
        stops = self.workcell.model.lower[ROLL], self.workcell.model.upper[ROLL]
        if not expected.aligned:  # `align` finds out where they are, and keeps clear of them.
            stops = -ROLL_SEAM, ROLL_SEAM
        self.lower[ROLL] = max(self.lower[ROLL], stops[0])
        self.upper[ROLL] = min(self.upper[ROLL], stops[1])
