"""What the guard knows of the table and the arm's own body, and how surely.

A gap in the model differs from the true one by its gradient times the error in the joints' zeros.
So each gap has a band in which a touch may come at any moment, and beyond that a wall, where the
touch is as good as certain. Wherever the arm has been was free, which narrows the band nearby.
"""

import numpy as np

from so101_core.clearance import ClearanceModel, Clearances
from so101_core.collision import PlacedBox, placed_boxes
from so101_core.frames import Array, largest, length, turn_z
from so101_core.joints import GRIPPER, ROLL, is_folded
from so101_core.kinematics import ArmModel
from so101_core.workcell import Workcell

_ZERO_DOUBT = 0.09  # rad, by which a zero that was found by hand may be off
_BASE_DOUBT = 0.006  # m, for a base that is clamped a little high or askew
_ALIGNED_DOUBT = 0.004  # rad, by which zeros drift after an alignment, beyond the play
_PLAY = 0.012  # rad of backlash and give that the encoder does not see
_MARGIN = 0.002  # m, for gaps that are extrapolated
_ROLL_ERRORS = np.radians([-100, -67, -33, 33, 67, 100])  # deg; its zero is where it was held

_WALL = -0.012  # m; an aligned arm may truly be this much farther from a surface than it seems
_FOLDED_WALL = -0.04  # m; by our model, real arms rest up to 32 mm inside the table or themselves
_UNALIGNED_WALL = -0.12  # m; a raised base and wrong zeros together stay above this

_ALL_JOINTS = np.ones(6)  # A product with it sums short rows much faster than `sum` does.
_HALF_OPEN = 0.6  # rad; the jaw's angle in the rolled copies of the hand, between its extremes

# The gaps are extrapolated until a joint has turned by a stride.
_LEAST_STRIDE = 0.03  # rad; bounds the cost of computing them near a surface
_MOST_STRIDE = 0.12  # rad; bounds the error of extrapolating them
_STRIDE_A_METRE = 2.0  # rad/m of room; a lever of 0.5 m would use the room up in one stride


class Surroundings:
    def __init__(self, workcell: Workcell) -> None:
        model, table, aligned = workcell.model, workcell.config.table, workcell.aligned
        self.aligned, self._table, self._arm = aligned, table, model
        self.model = ClearanceModel(model, table.height, () if aligned else _rolled_parts(model))
        self._doubt = _ALIGNED_DOUBT if aligned else _ZERO_DOUBT
        rows = self.model.rows
        extra = self.model.moving_boxes - len(placed_boxes(model))
        self._rolls = np.where(extra < 0, -1, extra % len(_ROLL_ERRORS))
        self._base_doubt = np.zeros(rows)
        self._base_doubt[self.model.table_rows] = 0.0 if aligned else _BASE_DOUBT
        self._upright_walls, self._folded_walls = np.full((2, rows), -np.inf)
        if aligned:
            self._upright_walls[:], self._folded_walls[:] = _WALL, _FOLDED_WALL
        else:
            self._upright_walls[self.model.table_rows] = _UNALIGNED_WALL
            self._folded_walls = self._upright_walls
        self._ruled_out = np.zeros(rows, dtype=bool)
        # For each row, the last visit that went deeper than was known to be free.
        self._visit_gaps, self._visit_gradients = np.full(rows, np.inf), np.zeros((rows, 6))
        self._anchor, self._stride = np.full(6, np.inf), 0.0
        self._known = self._free = np.zeros(rows)
        self.gradients = np.zeros((rows, 6))

    @property
    def fingertips(self) -> Array:
        return np.asarray(self._anchor_tips + self.jacobian @ self._turned[:GRIPPER])

    def walls(self, q: Array) -> Array:
        """The least that each gap may be."""
        return np.asarray(self._folded_walls if is_folded(q) else self._upright_walls)

    def update(self, q: Array) -> None:
        """With the six measured joints. It sets the public arrays."""
        if largest(q - self._anchor) > self._stride:
            self._linearise(q, self.model.at(q))
        self._turned = q - self._anchor
        self.gaps = self._anchor_gaps + self.gradients.dot(self._turned)
        self._free = np.minimum(self._free, self.gaps + self._no_proof)
        self.room = self.gaps - self._free - self._margins
        """Metres that each gap can surely shrink by. It is negative within the band."""

    def _linearise(self, q: Array, found: Clearances) -> None:
        deeper = self._free < self._known
        self._visit_gaps[deeper] = self._free[deeper]
        self._visit_gradients[deeper] = self.gradients[deeper]
        self._anchor, self._anchor_gaps, self.gradients = q, found.gaps, found.gradients
        self.arm_gradients = np.ascontiguousarray(found.gradients[:, :GRIPPER])
        self.arm_levers = np.abs(self.arm_gradients)
        sway = np.abs(found.gradients).dot(_ALL_JOINTS)
        change = np.abs(found.gradients - self._visit_gradients).dot(_ALL_JOINTS)
        doubt = self._doubt * sway + self._base_doubt
        self._known = self._free = np.minimum(doubt, self._visit_gaps + self._doubt * change)
        self._margins = _PLAY * sway + _MARGIN
        if not self.aligned:
            self._rule_out(found.gaps + doubt + self._margins)
        self.levers = np.sqrt(np.square(found.gradients).dot(_ALL_JOINTS))
        self._anchor_tips, jacobian = self._arm.point_and_jacobian(q, (0, 0, 0))
        self.jacobian = jacobian[:3]
        self.joint_levers = np.sqrt(np.square(self.jacobian).sum(axis=0))
        # Beyond the table's edge, an arm may reach down without proving anything.
        table_rows, self._no_proof = self.model.table_rows, np.zeros(len(sway))
        outside = np.abs(found.points[table_rows, :2] - self._table.centre) > self._table.size / 2
        self._no_proof[table_rows] = np.where(outside.any(axis=1), np.inf, 0.0)
        room = float((found.gaps - self._free - self._margins).min())
        self._stride = min(max(_STRIDE_A_METRE * room, _LEAST_STRIDE), _MOST_STRIDE)
        self._margins[self._ruled_out] = -np.inf

    def _rule_out(self, widest: Array) -> None:
        """A roll with which the hand would now be inside the arm is not the true one."""
        rolls = self._rolls[self.model.body_rows][widest[self.model.body_rows] < 0]
        if rolls.size and (rolls := rolls[rolls >= 0]).size:
            self._ruled_out |= np.isin(self._rolls, rolls)


def _rolled_parts(model: ArmModel) -> list[PlacedBox]:
    """Copies of what sticks out of the hand, for each way in which it may truly be rolled."""
    hand, jaw = ([b for b in placed_boxes(model) if b.body == j + 1] for j in (ROLL, GRIPPER))
    half_open = np.append(np.zeros(5), _HALF_OPEN)
    bodies = model.bodies(half_open)
    tip = max(jaw, key=lambda box: length(box.body_from_box[:3, 3]))
    hand_from_tip = np.linalg.solve(bodies[ROLL + 1], bodies[GRIPPER + 1]) @ tip.body_from_box
    parts = [
        max(hand, key=lambda box: length(box.body_from_box[:2, 3]) + length(box.half_size)),
        max(hand, key=lambda box: length(box.body_from_box[:3, 3])),
        tip._replace(body=ROLL + 1, body_from_box=hand_from_tip),
    ]
    return [
        part._replace(body_from_box=turn_z(angle) @ part.body_from_box)
        for part in parts
        for angle in _ROLL_ERRORS
    ]
