"""Follows a measured thing in the wrist camera, while the jaws close in on it."""

from so101_core.frames import Array, length
from so101_core.ports import Arm, Camera, Clock
from so101_core.solids import Solid
from so101_perception.things.finder import readings
from so101_perception.things.fitting import shift_to_fit
from so101_perception.things.inventory import Inventory
from so101_perception.things.thing import Thing

_LEEWAY = 0.035  # m that it may have been pushed between two pictures
_FEWEST_TANGENTS = 14  # of 36; fewer all lie on one side, where an error of its size is a shift
_STEADINESS = 1.5  # tangents' worth, which keeps it in place along an edge
_WORST_ERROR = 0.002  # m; a larger one is the outline of something else
_GAIN = 0.5  # the share of each shift that is taken, as for the cube
_JUMP = 0.012  # m, beyond which all of it is
_FIRST = 0.1  # s; the first picture must be from the hover


class ThingTracker:
    def __init__(
        self,
        table: Inventory,
        thing: Thing,
        arm: Arm,
        clock: Clock,
        camera: Camera,
        stamp_delay: float,
    ) -> None:
        self._table, self._colouring, self._stamp_delay = table, thing.colouring, stamp_delay
        self._arm, self._clock, self._camera = arm, clock, camera
        self.solid: Solid = table.by_arm(thing)
        self.stamp = clock.now() - _FIRST
        self.seen_from = arm.joints()
        """The joints of the last picture that showed it."""

    @property
    def pose(self) -> Array:
        return self.solid.pose

    def look(self) -> bool:
        """Whether the next picture shows it."""
        frame = self._camera.next_frame(self.stamp)
        self.stamp, joints = frame.stamp, self._arm.joints_at(frame.stamp - self._stamp_delay)
        look = self._table.wrist_look(frame, joints, self.pose[:3, 3])
        self._clock.spent("tracking")
        outline = self._table.finder.outline_of(look, self.solid, self._colouring, _LEEWAY)
        if outline is None:
            return False
        tangents = look.view.tangents(readings(outline, self._colouring)[0], self.solid.base)
        if (~tangents.hidden).sum() < _FEWEST_TANGENTS:
            return False
        shift, error = shift_to_fit(tangents, self.solid, _STEADINESS)
        if error > _WORST_ERROR:
            return False
        self.solid = self.solid.moved(shift if length(shift) > _JUMP else _GAIN * shift)
        self.seen_from = joints
        return True
