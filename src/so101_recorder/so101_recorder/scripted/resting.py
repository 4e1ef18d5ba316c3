"""The recorder's pauses: the arm waits until it is cool, and the table is ready and clear."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from so101_core.config import Config
from so101_core.errors import So101Error, StoppedError
from so101_core.operator import OperatorRequest
from so101_core.ports import Camera, Clock, Scene, SceneSource
from so101_hardware.driver.monitor import COOLING
from so101_perception.scene.intrusion import IntrusionDetector, IntrusionSigns
from so101_perception.scene.survey import survey
from so101_recorder.plan import LONGEST_WAIT

_WARM = 4.0  # degrees C under the driver's own limit, so that it does not cut a pick short
_SETTLING = 0.3  # s for the parked arm to sink onto its stops before the first look
_LOOK_PERIOD = 0.4  # s; bounds the work of watching the table
_LONGEST_GAP = 4.0  # s between two looks at something that keeps still
_QUIET = 1.0  # s without motion on the table before the arm wakes
_MOVED = 0.015  # m; well over the error with which the fixed camera places a thing
_LINGERING = 30.0  # s of waiting, after which the operator is told why
_LEFT_LYING = 60.0  # s; what has not moved for so long is taken for a thing, and not for an arm


class Parkable(Protocol):
    def park(self) -> None:
        """Fold the arm, switch its torque off, and wait for that."""

    def wake(self) -> None:
        """Switch it on again where it lies."""


@dataclass(frozen=True)
class Rests:
    config: Config
    clock: Clock
    power: Parkable
    fixed: Camera
    scenes: SceneSource
    hottest: Callable[[], float]
    ask: Callable[[OperatorRequest], None]
    say: Callable[[str], None]

    def hot(self) -> bool:
        return self.hottest() >= self.config.arm.rest_temperature - _WARM

    def rest(self, ask_to_move: bool, patience: float) -> bool:
        """Whether the plate was moved. If not, the rest has lasted at least `patience`."""
        text = "Move the plate to another place within reach, and take your hand away."
        request = OperatorRequest("move_plate", text) if ask_to_move else None
        return self._pause(request, ("plate",), patience if ask_to_move else 0.0)

    def call_for_help(self, trouble: So101Error, may_pass: bool) -> None:
        """Raises the trouble if nobody comes. One that may pass is over once all is seen."""
        request = OperatorRequest("help", f"Help is needed. {trouble}")
        if not self._pause(request, () if may_pass else ("cube", "plate"), LONGEST_WAIT):
            raise type(trouble)(f"{trouble} Nobody came.", "The same command resumes.")

    def hold_for_help(self, hit: So101Error) -> None:
        """For an arm that has run into something, and so must not even park by itself.

        It hides part of the table, so a thing that merely comes into view is no sign of help.
        """
        text = (
            f"Help is needed. {hit} The arm holds, with its torque on. When its way is clear, move "
            "the plate or the cube, and take your hand away. If it hides both, start again."
        )
        if not self._wait(OperatorRequest("help", text), _was_seen_to_move, LONGEST_WAIT, math.inf):
            raise type(hit)(f"{hit} Nobody came, and the arm holds.", "The same command resumes.")

    def _pause(
        self, request: OperatorRequest | None, things: tuple[str, ...], patience: float
    ) -> bool:
        def answered(first: Scene, scene: Scene) -> bool:
            seen = scene.cube is not None and scene.plate is not None
            return seen and (not things or any(_moved(first, scene, name) for name in things))

        too_hot = self.config.arm.rest_temperature - COOLING
        cool = too_hot if self.hot() else math.inf
        if self.hot():
            self.say(f"A servo is at {self.hottest():.0f} C. The arm rests until {cool:.0f} C.")
        self.power.park()
        moved = self._wait(request, answered, patience, cool)
        if moved or request is None or request.kind != "help":
            self.power.wake()
        return moved

    def _wait(
        self,
        request: OperatorRequest | None,
        answered: Callable[[Scene, Scene], bool],
        patience: float,
        cool: float,
    ) -> bool:
        """Until the table is calm. Returns `answered`, of the first scene and the last."""
        clock = self.clock
        clock.sleep(_SETTLING)
        first = survey(self.scenes, clock, need_plate=True, looks=2)
        detector = self._detector(first)
        if request is not None:
            self.ask(request)
        began = disturbed = calm = still = clock.now()
        while True:
            # What reaches in and keeps still is looked at less and less often.
            clock.sleep(min(max(_LOOK_PERIOD, (disturbed - max(still, calm)) / 2), _LONGEST_GAP))
            frame = self.fixed.next_frame(clock.now() - _LOOK_PERIOD)
            scene = self.scenes.next_scene(frame.stamp - 1e-3)
            seen = [pose for pose in (scene.cube, scene.plate) if pose is not None]
            detector = detector or self._detector(scene)
            signs = IntrusionSigns(True, True) if detector is None else detector.look(frame, seen)
            still = clock.now() if signs.moving else still
            if signs.moving or (signs.reaching and clock.now() - still < _LEFT_LYING):
                self._tolerate_intrusion(clock.now() - calm, disturbed - calm)
                disturbed = clock.now()
                continue
            calm = clock.now()
            moved = answered(first, scene)
            if clock.now() - disturbed >= _QUIET and self.hottest() <= cool:
                if moved or clock.now() - began >= patience:
                    return moved
            elif clock.now() - began > 2 * LONGEST_WAIT:
                raise StoppedError("The servos do not cool.", "Record in a cooler room.")

    def _detector(self, scene: Scene) -> IntrusionDetector | None:
        """None while the corner tags are hidden."""
        if scene.camera is None:
            return None
        frame = self.fixed.next_frame(scene.stamp - 1e-3)
        return IntrusionDetector(self.config, frame, scene.camera)

    def _tolerate_intrusion(self, seconds: float, before: float) -> None:
        text = "Something reaches in over the table's edge, or hides the corner tags."
        if seconds > LONGEST_WAIT:
            raise StoppedError(text, "Take it away. The same command resumes.")
        if before < _LINGERING <= seconds:
            self.say(f"{text} The arm waits until it has gone, or has lain still for a minute.")


def _was_seen_to_move(first: Scene, scene: Scene) -> bool:
    seen = (n for n in ("cube", "plate") if all(getattr(s, n) is not None for s in (first, scene)))
    return any(_moved(first, scene, name) for name in seen)


def _moved(first: Scene, scene: Scene, name: str) -> bool:
    before, now = getattr(first, name), getattr(scene, name)
    return before is None or math.dist(before[:3, 3], now[:3, 3]) > _MOVED
