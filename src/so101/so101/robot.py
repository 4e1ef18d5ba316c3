"""The arm, as `so101.connect` gives it."""

import atexit
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from so101.jobs import moves
from so101.session.base import SETTLING, Session
from so101.target import Target
from so101.terminal import note
from so101_core.errors import BadInputError, BusyError, CollisionError, So101Error, StoppedError
from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_core.moves import ToolGoal, number, point
from so101_core.port_names import device_of
from so101_core.ports import Image

if TYPE_CHECKING:
    from so101_core.objects import DetectedObject
    from so101_pick_place.state import Held
    from so101_pick_place.things.holding import HeldThing

_HOLD_AFTER = (StoppedError, CollisionError, KeyboardInterrupt)
_open_ports: set[str] = set()


class Robot:
    """Calls block until the arm is there. One that fails raises a So101Error, and the arm holds.

    Lengths are metres in base_link: x forward, y to the left, z up. Angles are radians.
    """

    def __init__(self, target: Target) -> None:
        self._busy = threading.Lock()
        self._closed = False
        self._held: Held | HeldThing | None = None
        with ExitStack() as stack:
            if target.port is not None:
                stack.enter_context(_only_once(target.port))
            self._session = session = stack.enter_context(target.open())
            stack.enter_context(session.held())
            with session.job() as job:
                job.sleep(SETTLING)
            self._resources = stack.pop_all()
        atexit.register(self._at_exit)

    def __enter__(self) -> "Robot":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._end(error)

    def __repr__(self) -> str:
        return f"<so101.Robot on {self._session.name}{', closed' if self._closed else ''}>"

    def close(self) -> None:
        """Park the arm, and give up the port, the twin or the graph."""
        self._end(None)

    def home(self) -> None:
        """Raise the arm to its home pose, out of the cameras' way."""
        with self._call() as session:
            session.home()

    def park(self) -> None:
        """Fold the arm, and switch its torque off. The next move wakes it."""
        with self._call() as session:
            session.park()

    def move_to(
        self,
        position: Sequence[float] | Array,
        *,
        pitch: float | None = None,
        roll: float | None = None,
        straight: bool = False,
    ) -> None:
        """Take the fingertips to a point.

        Args:
            position: x, y and z.
            pitch: 0 points outward, and pi/2 straight down. By default it is as near to down as
                reaches, or on a straight line as near to the present pitch.
            roll: The angle of wrist_roll. By default it stays.
            straight: Go along a straight line, and not by any free path.
        """
        with self._call() as session:
            moves.move_tool(session, ToolGoal(point(position), pitch, roll, straight))

    def move_joints(self, angles: Mapping[str, float]) -> None:
        """Go to these angles by a free path. Joints that are not named stay."""
        with self._call() as session:
            moves.move_joints(session, angles)

    def open_gripper(self) -> None:
        with self._call() as session:
            self._held = None
            moves.open_gripper(session)

    def close_gripper(self) -> bool:
        """Returns whether the jaws met something. They then go on holding it."""
        with self._call() as session:
            return moves.close_gripper(session).stalled

    def move_gripper(self, angle: float) -> None:
        with self._call() as session:
            self._held = None
            moves.move_gripper(session, angle)

    def pick(self, what: "str | DetectedObject | Sequence[float] | Array" = "cube") -> None:
        """Grasp and lift a thing: in words, one of `objects()`, or the point at its middle."""
        from so101.jobs import pick

        with self._call() as session:
            self._held = None
            self._held = pick.pick(session, what)

    def place(self, where: "str | DetectedObject | Sequence[float] | Array" = "plate") -> str:
        """Set down what the jaws hold: in or on a thing, or at a point on a surface that high.

        Returns a sentence that says where it lies, or that this could not be checked.
        """
        from so101.jobs import pick

        with self._call() as session:
            sentence = pick.place(session, where, self._held)
            self._held = None
            return sentence

    def stop(self) -> None:
        """From another thread: end the call that runs, with StoppedError. The arm holds."""
        if not self._closed:
            self._session.stop()

    def sleep(self, seconds: float) -> None:
        """Wait on the arm's clock. A twin's time does not pass during `time.sleep`."""
        if number(seconds, "The time", "seconds") < 0:
            raise BadInputError(f"The time is {seconds:g} s.", "Give 0 or more.")
        with self._call() as session, session.job() as job:
            job.sleep(seconds)

    def joints(self) -> dict[str, float]:
        """The six measured angles, by name."""
        return dict(zip(JOINTS, self._open().joints().tolist(), strict=True))

    def tool_pose(self) -> Array:
        """The fingertips' 4 x 4 pose, by the measured joints. Its z points along the jaws."""
        session = self._open()
        return session.workcell().model.tool_pose(session.joints())

    def tool_position(self) -> Array:
        """The fingertips' x, y and z, by the measured joints."""
        return self.tool_pose()[:3, 3]

    @property
    def cameras(self) -> tuple[str, ...]:
        """Their names in the configuration."""
        return self._open().config.cameras.names

    def image(self, camera: str) -> Image:
        """A picture taken after this call began: height x width x RGB, as bytes."""
        with self._call() as session, session.job() as job:
            return session.camera(str(camera), calibrated=False).next_frame(job.now()).rgb.copy()

    def objects(self, find: str | None = None) -> list["DetectedObject"]:
        """What the fixed camera sees now; or what fits these words, best first.

        The arm may hide things: `home` it first.
        """
        from so101.jobs.objects import objects

        with self._call() as session:
            return objects(session, None if find is None else str(find)).objects

    def _open(self) -> Session:
        if self._closed:
            raise BadInputError("This robot has been closed.", "Call so101.connect() again.")
        return self._session

    @contextmanager
    def _call(self) -> Iterator[Session]:
        session = self._open()
        if not self._busy.acquire(blocking=False):
            raise BusyError("Another thread is using the arm.", "Wait for it, or call stop().")
        try:
            session.require_not_stopped()
            yield session
        finally:
            self._busy.release()

    def _end(self, error: BaseException | None) -> None:
        """After a stop, a collision or Ctrl-C, moving on by itself would be a surprise."""
        if self._closed:
            return
        atexit.unregister(self._at_exit)
        self.stop()
        with self._resources, self._busy:
            self._closed = True
            if not self._session.has_driven:
                return
            if isinstance(error, _HOLD_AFTER):
                note("so101: The arm holds its pose. 'so101 park' folds it and lets go.")
                return
            try:
                self._session.require_not_stopped()
                self._session.park()
            except So101Error as failure:
                if error is None:
                    raise
                note(f"so101: The arm was not parked. {failure}")

    def _at_exit(self) -> None:
        with suppress(RuntimeError):  # No renderer's thread takes work once Python is ending.
            self._end(getattr(sys, "last_value", SystemExit()))


@contextmanager
def _only_once(port: Path) -> Iterator[None]:
    """A notebook's cell is often run twice."""
    if (device := device_of(port)) in _open_ports:
        raise BusyError(
            f"This program is connected to {port} already.", "Call close() on that robot first."
        )
    _open_ports.add(device)
    try:
        yield
    finally:
        _open_ports.discard(device)
