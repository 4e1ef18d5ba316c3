"""The default FreePlanner. It knows the table and the arm, and no other obstacle."""

from so101_core import ik
from so101_core.config import Config
from so101_core.frames import Array, apply
from so101_core.joints import GRIPPER, ROLL
from so101_core.kinematics import ArmModel
from so101_core.paths import PathPlanner
from so101_core.ports import FreeMove
from so101_core.trajectory import Trajectory

_SWING_CLEARANCE = 0.02  # m over the table; the lift has left at least twice that


class OwnPlanner:
    def __init__(self, model: ArmModel, config: Config, roll_in_doubt: bool = False) -> None:
        self._model, self._config, self._roll_in_doubt = model, config, roll_in_doubt

    def plan(self, move: FreeMove) -> Trajectory:
        offsets = move.joint_offsets
        model = self._model if offsets is None else self._model.with_offsets(offsets)
        paths = PathPlanner(model, self._config, self._roll_in_doubt and offsets is None)
        if move.held is not None:
            swing = self._swing(paths, move, move.held[:3, 3])
            if not paths.objection(
                swing, move.start[GRIPPER], self._config.table.height + _SWING_CLEARANCE
            ):
                return swing
        return paths.free_move(move.start, move.goal)

    def _swing(self, paths: PathPlanner, move: FreeMove, centre_in_tool: Array) -> Trajectory:
        """Around the base rather than across it, by way of a raised point."""
        model, config = paths.model, self._config
        halfway = (move.start[:5] + move.goal) / 2
        middle = apply(model.tool_pose(halfway), centre_in_tool)
        middle[2] = max(middle[2], config.table.height + config.pick.carry_height)
        raised = ik.ToolTarget(middle, model.pitch(halfway), halfway[ROLL], centre_in_tool)
        via = ik.nearest(model, raised, ik.Limits.of(model), halfway)
        return paths.timed([move.start, via, move.goal])
