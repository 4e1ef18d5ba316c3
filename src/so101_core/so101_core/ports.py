"""The narrow ports that behaviours are written against, and the data that crosses them.

ROS adapters fill them in the graph, and direct adapters in a single process. A call that takes
time blocks by sleeping on the job's Clock, and so ends with an exception when the job is cancelled.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.limits import Limit
from so101_core.solids import Solid
from so101_core.trajectory import Trajectory

Image = NDArray[np.uint8]
Finding = TypeVar("Finding")
Work = Literal[
    "wrist_tags",
    "overhead_tags",
    "scene",
    "second_look",
    "planning",
    "servoing",
    "sighting",
    "fitting",
    "things",
    "close_look",
    "tracking",
    "naming",
]

PIXEL_CENTRE = 0.5
"""The AprilTag library puts a pixel's centre at 0.5, where OpenCV and camera_info put it at 0."""


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...

    def spent(self, work: Work) -> None:
        """Say that a computation has just run. A clock that stood still for it catches up."""


@dataclass(frozen=True)
class GripResult:
    position: float
    stalled: bool
    """The jaw met something short of its goal, and is holding it."""


@dataclass(frozen=True)
class Efforts:
    """What the six servos report of their work."""

    duties: Array
    """From -1 to 1, positive toward larger angles."""
    currents: Array
    volts: float


class Arm(Protocol):
    """Any call raises BusLostError or ServoFaultError if the servos cannot be trusted."""

    def joints(self) -> Array:
        """The six measured angles."""

    def joints_at(self, time: float) -> Array:
        """The same at a moment in the last two seconds."""

    def efforts(self) -> Efforts: ...

    def limit(self) -> Limit:
        """How the driver's guard holds the present command back."""

    def follow(self, trajectory: Trajectory) -> None:
        """Move, and wait for the end."""

    def stream(self, trajectory: Trajectory) -> None:
        """Replace the present motion, and return at once."""

    def grip(self, position: float, effort: float | None = None) -> GripResult:
        """Move the jaw, and wait until it is there or holds something, with this many N*m."""

    def start_grip(self, position: float) -> None:
        """Move the jaw, and return at once."""


@dataclass(frozen=True)
class Lens:
    """ROS's plumb_bob camera model. Pixel centres lie at whole coordinates."""

    width: int
    height: int
    matrix: Array
    distortion: Array
    rectified: Array
    """The camera matrix of the rectified picture."""
    mirrored: bool = False
    """The camera's pictures must be flipped left to right before this fits them."""

    @property
    def model(self) -> str:
        return "plumb_bob" if len(self.distortion) <= 5 else "rational_polynomial"


@dataclass(frozen=True)
class Frame:
    stamp: float
    rgb: Image
    lens: Lens


class Camera(Protocol):
    def next_frame(self, after: float) -> Frame:
        """The newest frame stamped later than `after`, or StaleCameraError if none comes."""


@runtime_checkable
class ExaminingCamera(Protocol):
    def next_examined(
        self, after: float, examine: Callable[[Frame], Finding]
    ) -> tuple[Frame, Finding]:
        """`examine` may run early, in another thread, and on frames that are never asked for."""


def next_examined(
    camera: Camera, after: float, examine: Callable[[Frame], Finding]
) -> tuple[Frame, Finding]:
    """The next frame, and what `examine` finds in it. That must depend on the frame alone."""
    if isinstance(camera, ExaminingCamera):
        return camera.next_examined(after, examine)
    frame = camera.next_frame(after)
    return frame, examine(frame)


@dataclass(frozen=True)
class LazyFrame:
    """A frame that costs nothing more until someone wants its pixels."""

    stamp: float
    decode: Callable[[], Image | None]
    """RGB, or None if the frame came damaged."""
    size: int = 0
    """The bytes that it holds until then."""


@runtime_checkable
class FrameBuffer(Protocol):
    def newest_at(self, time: float) -> LazyFrame | None:
        """The newest frame that had arrived by this recent moment. It never waits."""


@dataclass(frozen=True)
class Tag:
    id: int
    corners: Array
    """4 x 2 rectified pixels: bottom left, bottom right, top right, top left."""
    hamming: int = 0
    margin: float = 0.0


@dataclass(frozen=True)
class TagFrame:
    stamp: float
    tags: tuple[Tag, ...]
    matrix: Array
    """The rectified camera matrix."""


class TagSource(Protocol):
    def next_tags(self, after: float) -> TagFrame:
        """Like Camera.next_frame, for the tags in the picture."""


class TagCamera(Camera, TagSource, Protocol):
    """A camera that gives both its pictures and their tags."""


@dataclass(frozen=True)
class Scene:
    """Poses in base_link, z up; None for what the overhead picture does not show."""

    stamp: float
    camera: Array | None = None
    cube: Array | None = None
    plate: Array | None = None


class SceneSource(Protocol):
    def next_scene(self, after: float) -> Scene:
        """Like Camera.next_frame, for what lies on the table."""


@dataclass(frozen=True)
class DescentResult:
    """What the descent learned."""

    cube: Array
    """Its pose in base_link, by way of the measured joints."""
    joint_offsets: Array
    """Add these to the five measured joints to get the true ones, as far as one look tells."""


class Servoer(Protocol):
    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        """Reach the tool pose that is to the real cube as `grasp` is to the expected `cube`."""


@dataclass(frozen=True)
class FreeMove:
    """A move whose way does not matter, so long as it touches nothing."""

    start: Array
    """The six measured angles."""
    goal: Array
    joint_offsets: Array | None = None
    """As in DescentResult, once they are known."""
    held: Array | None = None
    """tool_from_object, if the thing is in the jaws."""
    loose: Array | None = None
    """Its pose in base_link, if it is known to lie on the table."""
    size: tuple[float, float, float] | None = None
    """Metres of the box around it. None is the cube's."""
    obstacles: tuple[Solid, ...] = ()
    """What else is known to be on the table."""
    jaw: float | None = None
    """The angle to which the jaw moves meanwhile, if it does."""


class FreePlanner(Protocol):
    def plan(self, move: FreeMove) -> Trajectory:
        """From rest to rest, within the configured speed. Raises if there is no path."""
