"""The joints' names and places, for code that must start without NumPy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from so101_core.frames import Array

ARM_JOINTS = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll")
JOINTS = (*ARM_JOINTS, "gripper")
PAN, LIFT, ELBOW, FLEX, ROLL, GRIPPER = range(6)

FOLDED = 1.3
"""Radians that shoulder_lift is back, and elbow_flex bent, in an arm that lies at rest."""

GAP_PER_RADIAN = 0.08
"""Metres by which the jaws' tips part. They meet just below the gripper's range."""
FIRMEST_GRIP = 0.8  # N*m; the most that a grip may be configured or raised to

BAUD_RATES = (1_000_000, 500_000, 250_000, 128_000, 115_200, 76_800, 57_600, 38_400)
"""Those that a servo has, in the order of its register's values."""


def is_folded(q: "Array | tuple[float, ...]") -> bool:
    return bool(q[LIFT] <= -FOLDED and q[ELBOW] >= FOLDED)
