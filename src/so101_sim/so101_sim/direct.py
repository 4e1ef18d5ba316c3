"""The Clock, Camera and FrameBuffer ports on a twin, which moves only while they wait."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from so101_core.job import wait_for_camera
from so101_core.ports import Clock, Finding, Frame, FrameBuffer, LazyFrame, Lens, Work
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
_STREAK = 2  # frames asked for in a row, after which the next are rendered ahead
_AHEAD = 2  # frames; more are not exposed yet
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
            self._last = self._twin.renderer.render(exposure)
        return self._last


class EagerCamera:
    """The same frames as TwinCamera's, sooner where a core is free.

    A frame arrives some cycles after its exposure. Threads draw and examine it meanwhile.
    """

    def __init__(self, twin: Twin, name: str, clock: Clock, lens: Lens | None = None) -> None:
        """The frames carry `lens`, if one is given."""
        twin.config.cameras.named(name)  # raises if it is missing
        self._twin, self._name, self._clock = twin, name, clock
        self._renderer = Renderer(twin.plant.model, twin.config, twin.scenario)
        if lens is not None:
            self._renderer.lenses[name] = lens
        self._thread = ThreadPoolExecutor(1, f"{name}-renderer")
        self._examiner = ThreadPoolExecutor(1, f"{name}-examiner")
        self._thread.submit(self._renderer.open, [name])  # A failure comes again with each frame.
        self._begun: dict[int, _Begun] = {}
        self._index, self._streak = -1, 0

    def close(self) -> None:
        self._thread.submit(self._renderer.close)
        self._thread.shutdown()
        self._examiner.shutdown()

    def next_frame(self, after: float) -> Frame:
        return self.next_examined(after, _nothing)[0]

    def next_examined(
        self, after: float, examine: Callable[[Frame], Finding]
    ) -> tuple[Frame, Finding]:
        shutter = self._twin.shutters[self._name]

        def arrived() -> Exposure | None:
            if (exposure := self._twin.exposure(self._name, after)) is None and shutter.plugged_in:
                self._begin_if_exposed(int(shutter.first_after(after)), examine)
            return exposure

        exposure = wait_for_camera(self._clock, arrived, f"the {self._name} camera")
        index, begun = exposure.index, self._begun.get(exposure.index)
        if begun is None or not begun.exposure.looks_like(exposure):
            begun = self._begin(exposure, examine)
        self._begun = {n: each for n, each in self._begun.items() if n >= index}
        self._streak = self._streak + 1 if 0 < index - self._index <= 2 else 0
        self._index = index
        if self._streak >= _STREAK:
            for coming in range(index + 1, index + 1 + _AHEAD):
                self._begin_if_exposed(coming, examine)
        frame, finding = begun.result.result()
        return frame, finding if begun.examine == examine else examine(frame)

    def _begin_if_exposed(self, index: int, examine: Callable[[Frame], object]) -> None:
        exposed = self._twin.shutters[self._name].exposed(self._twin.time)
        if index <= exposed and index not in self._begun:
            self._begin(self._twin.exposure_number(self._name, index), examine)

    def _begin(self, exposure: Exposure, examine: Callable[[Frame], object]) -> "_Begun":
        frame = self._thread.submit(self._renderer.render, exposure)
        result = self._examiner.submit(lambda: (frame.result(), examine(frame.result())))
        self._begun[exposure.index] = begun = _Begun(exposure, examine, result)
        return begun


class _Begun(NamedTuple):
    exposure: Exposure
    examine: Callable[[Frame], object]
    result: Future[tuple[Frame, Any]]


def _nothing(_frame: Frame) -> None:
    return None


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
