"""Converts a source's joint values to today's convention, and to other units."""

from typing import Any

import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.joints import ELBOW, GRIPPER, LIFT
from so101_data import layout
from so101_data.arms import arms_of
from so101_data.fix.request import FixRequest
from so101_data.reader import Dataset
from so101_data.units import DEGREES_A_TICK, JointRanges, Units

_QUARTER_TURN = 90.0  # deg between the old zeros, with the arm stretched out, and today's


class Conversion:
    def __init__(self, source: Dataset, request: FixRequest) -> None:
        """Raises BadInputError unless all that is needed is known."""
        root, features = source.folder.root, source.info.features.values()
        self._arms, self._calibrations = arms_of(source.info), request.calibrations
        is_old = any(layout.in_old_convention(feature.labels) for feature in features)
        self._from_old = is_old and request.convert_old
        stored = source.spec.units if source.spec else "degrees" if self._from_old else None
        self._from = stored or request.from_units
        self.units: Units | None = request.units or self._from
        """After it; None if nothing tells."""
        self._rescales = self.units != self._from
        if (self._from_old or self._rescales) and not self._arms:
            raise BadInputError(f"{root} does not hold the joints of SO arms.", "Convert nothing.")
        if self._rescales:
            self._require_known(source, is_old)

    @property
    def said(self) -> list[str]:
        old = ["converted from the convention of before June 2025"] * self._from_old
        return old + [f"converted from {self._from} to {self.units}"] * self._rescales

    def feature(self, described: dict[str, Any], labels: list[str]) -> dict[str, Any]:
        """The entry in info.json of the state or the action."""
        if self._from_old:
            labels = [f"{label.lower().removeprefix('main_')}.pos" for label in labels]
        return described | {"names": labels or None}

    def values(self, key: str, values: Array) -> Array:
        values = values.astype(float)
        for place, arm in enumerate(self._arms):
            columns = arm.state if key == layout.STATE else arm.action
            if self._from_old:
                values[:, columns[LIFT]] = _QUARTER_TURN - values[:, columns[LIFT]]
                values[:, columns[ELBOW]] -= _QUARTER_TURN
            if self._rescales:
                scale = _degrees_a_percent(self._calibrations[place])
                values[:, columns[:GRIPPER]] *= scale if self.units == "degrees" else 1 / scale
        return values

    def _require_known(self, source: Dataset, is_old: bool) -> None:
        root = source.folder.root
        if is_old and not self._from_old:
            raise BadInputError(f"{root} is in {layout.OLD_CONVENTION}.", "Add --convert-old.")
        if self._from is None:
            raise BadInputError(
                f"{root} does not store its units.",
                "Add --from-units degrees if it was recorded with use_degrees, and otherwise "
                "--from-units percent.",
            )
        if len(self._calibrations) != len(self._arms):
            sides = " and then ".join(f"the {arm.name} arm's" for arm in self._arms if arm.name)
            raise BadInputError(
                "Degrees and percent convert only by the calibration of the arm that recorded.",
                f"Give --calibration FILE{f': {sides}' if sides else ''}.",
            )
        identity = getattr(self._calibrations[0], "identity", None)
        if source.spec and identity not in (None, source.spec.calibration):
            raise BadInputError(
                f"{root} was recorded with calibration {source.spec.calibration}, not {identity}.",
                f"Give --calibration {source.spec.calibration}.",
            )


def _degrees_a_percent(calibration: JointRanges) -> Array:
    """Both have their zero in the middle of the range, but only percent heeds `drive_mode`."""
    joints = calibration.joints[:GRIPPER]
    spans = [(j.range_max - j.range_min) * (-1 if j.drive_mode else 1) for j in joints]
    return np.array(spans) * DEGREES_A_TICK / 200
