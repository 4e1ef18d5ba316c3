"""One exception for each way a request can fail, each with the code that ROS results carry."""

from enum import IntEnum
from typing import ClassVar


class Code(IntEnum):
    """The constants of so101_interfaces/msg/Outcome."""

    SUCCESS = 0
    NO_CUBE = 1
    NO_PLATE = 2
    OUT_OF_REACH = 3
    TAGS_LOST = 4
    EMPTY_GRASP = 5
    BUS_LOST = 6
    STALE_CAMERA = 7
    BUSY = 8
    CANCELLED = 9
    STOPPED = 10
    NO_TABLE = 11
    DROPPED = 12
    MISPLACED = 13
    BLOCKED = 14
    SERVO_FAULT = 15
    BAD_INPUT = 16
    NODE_LOST = 17
    INTERNAL_ERROR = 18
    COLLISION = 19
    IDLE_POLICY = 20
    POOR_VIEWS = 21
    MISALIGNED = 22

    @property
    def label(self) -> str:
        return self.name.lower()


class So101Error(Exception):
    """The root of our errors. The message gives the cause, and then the remedy."""

    code: ClassVar[Code] = Code.INTERNAL_ERROR

    def __init__(self, cause: str = "", remedy: str = "") -> None:
        """Give the two apart wherever a caller may report the cause alone."""
        super().__init__(f"{cause} {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class NoCubeError(So101Error):
    code = Code.NO_CUBE


class NoPlateError(So101Error):
    code = Code.NO_PLATE


class OutOfReachError(So101Error):
    code = Code.OUT_OF_REACH


class TagsLostError(So101Error):
    code = Code.TAGS_LOST


class EmptyGraspError(So101Error):
    code = Code.EMPTY_GRASP


class BusLostError(So101Error):
    code = Code.BUS_LOST


class StaleCameraError(So101Error):
    code = Code.STALE_CAMERA


class BusyError(So101Error):
    code = Code.BUSY


class CancelledError(So101Error):
    code = Code.CANCELLED


STOPPED = "The arm was stopped, and holds its pose."


class StoppedError(So101Error):
    code = Code.STOPPED


class NoTableError(So101Error):
    code = Code.NO_TABLE


class DroppedError(So101Error):
    code = Code.DROPPED


class MisplacedError(So101Error):
    code = Code.MISPLACED


class BlockedError(So101Error):
    code = Code.BLOCKED


class CollisionError(BlockedError):
    code = Code.COLLISION

    def __init__(self, cause: str = "", remedy: str = "", *, joint: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.joint = joint


class PathToleranceError(BlockedError):
    pass


class GoalToleranceError(BlockedError):
    pass


class ServoFaultError(So101Error):
    code = Code.SERVO_FAULT


class BadInputError(So101Error):
    code = Code.BAD_INPUT


class GuardError(BadInputError):
    """A motion that was refused before it began. `reason` is range, speed, table or body."""

    def __init__(
        self,
        cause: str = "",
        remedy: str = "",
        *,
        reason: str = "",
        joint: int | None = None,
        time: float = 0.0,
    ) -> None:
        super().__init__(cause, remedy)
        self.reason, self.joint, self.time = reason, joint, time


class MissingCameraError(BadInputError):
    """A job needs a camera that is not configured. `wanted` is its name or its role."""

    def __init__(self, cause: str = "", remedy: str = "", *, wanted: str = "") -> None:
        super().__init__(cause, remedy)
        self.wanted = wanted


class NodeLostError(So101Error):
    code = Code.NODE_LOST


class IdlePolicyError(So101Error):
    code = Code.IDLE_POLICY


class PoorViewsError(So101Error):
    code = Code.POOR_VIEWS


class MisalignedError(So101Error):
    code = Code.MISALIGNED


def error_for(code: int, message: str, remedy: str = "") -> So101Error:
    """Rebuild the exception that crossed a process boundary as a code and a sentence."""
    kinds: list[type[So101Error]] = [*So101Error.__subclasses__(), CollisionError]
    kind = next((kind for kind in kinds if kind.code == code), So101Error)
    return kind(message.removesuffix(remedy).rstrip(), remedy)
