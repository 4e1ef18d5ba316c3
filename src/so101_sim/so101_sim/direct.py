"""The Clock, Camera and FrameBuffer ports on a twin, which moves only while they wait."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager

from so101_core.job import wait_for_camera
from so101_core.ports import Clock, Frame, FrameBuffer, LazyFrame, Work
from so101_sim.rendering.cameras import Exposure, Renderer
from so101_sim.twin import Twin

COMPUTE_COSTS: dict[Work, float] = {
    "wrist_tags": 0.010,
    "overhead_tags": 0.080,
    "scene": 0.070,
    "second_look": 0.120,
    "planning": 0.080,
    "servoing": 0.004,
    "sighting": 0.030,
    "fitting": 1.0,
    "things": 0.300,
    "close_look": 0.100,
    "tracking": 0.025,
    "naming": 1.0,
}
"""Simulated seconds that each computation takes in lockstep; see benchmarks/compute_costs.py."""
_STREAK = 2  # frames asked for in a row, after which the next is rendered ahead
_FRAME_BYTES = 2**17
"""Far more than an exposure holds, so that few wait, with few stages behind them."""


class TwinClock:
    def __init__(self, twin: Twin) -> None:
        self._twin = twin

    def now(self) -> float:
        return self._twin.time

    def sleep(self, seconds: float) -> None:
        self._twin.advance(seconds)

    def spent(self, work: Work) -> None:
        self.sleep(COMPUTE_COSTS[work])


class TwinCamera:
    def __init__(self, twin: Twin, name: str, clock: Clock) -> None:
        """Raises MissingCameraError unless the twin has this camera."""
        twin.config.cameras.named(name)
        self._twin, self._name, self._clock = twin, name, clock
        self._last: Frame | None = None

    def next_frame(self, after: float) -> Frame:
        exposure = wait_for_camera(
            self._clock, lambda: self._twin.exposure(self._name, after), f"the {self._name} camera"
        )
        if self._last is None or self._last.stamp != exposure.stamp:
            self._last = self._render(exposure)
        return self._last

    def _render(self, exposure: Exposure) -> Frame:
        return self._twin.renderer.render(exposure)


class EagerCamera(TwinCamera):
    """The same frames, sooner where a core is free.

    While every frame is asked for, a thread draws the one that is exposed but has not arrived yet.
    """

    def __init__(self, twin: Twin, name: str, clock: Clock) -> None:
        super().__init__(twin, name, clock)
        self._renderer = Renderer(twin.plant.model, twin.config, twin.scenario)
        self._thread = ThreadPoolExecutor(1, f"{name}-renderer")
        self._next: tuple[Exposure, Future[Frame]] | None = None
        self._index, self._streak = -1, 0

    def close(self) -> None:
        self._thread.submit(self._renderer.close)
        self._thread.shutdown()

    def _render(self, exposure: Exposure) -> Frame:
        guess, self._next = self._next, None
        self._streak = self._streak + 1 if 0 < exposure.index - self._index <= 2 else 0
        self._index = exposure.index
        if self._streak >= _STREAK:
            coming = self._twin.exposure_number(self._name, exposure.index + 1)
            self._next = coming, self._thread.submit(self._renderer.render, coming)
        if guess is not None and guess[0].looks_like(exposure):
            return guess[1].result()
        return super()._render(exposure)


class TwinFrameBuffer:
    def __init__(self, twin: Twin, name: str, renderer: Renderer) -> None:
        """The renderer must be one of its own, since a frame is rendered in whoever's thread."""
        twin.config.cameras.named(name)  # raises if it is missing
        self._twin, self._name, self._renderer = twin, name, renderer

    def newest_at(self, time: float) -> LazyFrame | None:
        """The twin stands still while anyone thinks, so the moment is always the present."""
        if (exposure := self._twin.exposure(self._name, -math.inf)) is None:
            return None
        return LazyFrame(exposure.stamp, lambda: self._renderer.render(exposure).rgb, _FRAME_BYTES)


@contextmanager
def twin_frame_buffers(
    twin: Twin, size: tuple[int, int], names: Iterable[str]
) -> Iterator[dict[str, FrameBuffer]]:
    """For pictures that are to be scaled down to `size`."""
    with closing(Renderer(twin.plant.model, twin.config, twin.scenario, size)) as renderer:
        yield {name: TwinFrameBuffer(twin, name, renderer) for name in names}
