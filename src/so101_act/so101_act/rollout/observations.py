"""From the driver's cycle and the cameras' frames to what a policy is shown."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from so101_act.loaded_policy import Size
from so101_act.policy import Observation
from so101_act.rollout.preflight import Agreement, state_of
from so101_core.errors import BusLostError, StaleCameraError
from so101_core.frames import Array
from so101_core.ports import Clock, FrameBuffer, Image, LazyFrame
from so101_data.episode_buffer import STALE_AFTER
from so101_data.framing import fit
from so101_hardware.driver.cycle import Cycle

DAMAGED = "A camera's frames come damaged, and the arm holds.", "Check its cable."

_STALE_JOINTS = 0.2  # s; twenty of the driver's cycles


class DamagedFrameError(StaleCameraError):
    pass


class Servos(Protocol):
    def cycle(self) -> Cycle:
        """The latest."""

    def steer_by_policy(self, ticks: Array, seconds: float, poses: bool = False) -> object:
        """As Driver.steer_by_policy. When the calls stop, the arm holds."""


@dataclass(frozen=True)
class RawObservation:
    """An observation whose pictures are still to be decoded."""

    time: float
    state: Array
    frames: Mapping[str, LazyFrame]
    earlier: tuple["RawObservation", ...] = ()

    @property
    def oldest_stamp(self) -> float:
        return min((frame.stamp for frame in self.frames.values()), default=self.time)


@dataclass
class Sensors:
    clock: Clock
    servos: Servos
    frame_buffers: Mapping[str, FrameBuffer]
    agreement: Agreement
    _heard: tuple[float, float] = (-math.inf, 0.0)
    """The last cycle's time, and ours when it came. The driver's computer has its own clock."""

    def read(self) -> RawObservation:
        """Raises if anything is stale."""
        cycle, now, frames = self.servos.cycle(), self.clock.now(), {}
        if cycle.time != self._heard[0]:
            self._heard = cycle.time, now
        if now - self._heard[1] > _STALE_JOINTS:
            raise BusLostError(
                "The joints' readings have stopped, and the arm holds.",
                "Check the link to the arm.",
            )
        for key, (name, _) in self.agreement.cameras.items():
            frame = self.frame_buffers[name].newest_at(now)
            if frame is None or cycle.time - frame.stamp > STALE_AFTER:
                raise StaleCameraError(
                    f"No fresh picture comes from the {name} camera, and the arm holds.",
                    "Check its cable, and that its driver runs.",
                )
            frames[key] = frame
        return RawObservation(cycle.time, state_of(cycle, self.agreement.units), frames)


class ObservationDecoder:
    """Makes the pictures as they are made for a dataset."""

    def __init__(self, sizes: Mapping[str, Size], task: str) -> None:
        self._sizes, self._task = sizes, task
        self._last: dict[str, tuple[float, Image]] = {}

    def decode(self, raw: RawObservation) -> Observation | None:
        """None if a frame came damaged."""
        earlier, pictures = [self.decode(each) for each in raw.earlier], {}
        for key, frame in raw.frames.items():
            if (picture := self.picture(key, frame)) is None:
                return None
            pictures[key] = picture
        whole = tuple(each for each in earlier if each is not None)
        return replace(self.observation(raw, pictures), earlier=whole)

    def observation(self, raw: RawObservation, pictures: Mapping[str, Image]) -> Observation:
        """The state is a copy, since a policy may well turn it into its goal in place."""
        stamps = {key: frame.stamp for key, frame in raw.frames.items()}
        return Observation(raw.state.copy(), pictures, self._task, time=raw.time, stamps=stamps)

    def picture(self, key: str, frame: LazyFrame) -> Image | None:
        if key not in self._last or self._last[key][0] != frame.stamp:
            if (rgb := frame.decode()) is None:
                return None
            self._last[key] = frame.stamp, fit(rgb, self._sizes[key])
        return self._last[key][1]


class LazyPictures(Mapping[str, Image]):
    """Each is made when it is first looked at, so the twin renders none that a policy ignores."""

    def __init__(
        self, frames: Mapping[str, LazyFrame], make: Callable[[str, LazyFrame], Image | None]
    ) -> None:
        self._frames, self._make = frames, make
        self._made: dict[str, Image] = {}

    def __getitem__(self, key: str) -> Image:
        if key not in self._made:
            if (picture := self._make(key, self._frames[key])) is None:
                raise DamagedFrameError(*DAMAGED)
            self._made[key] = picture
        return self._made[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)
