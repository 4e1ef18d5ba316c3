"""The direct wiring of a policy to a driver and its cameras."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from so101.bench import Bench
from so101_act.architecture import Architecture
from so101_act.rollout.inference import ChargedInference
from so101_act.rollout.runner import RolloutPorts
from so101_core.ports import Clock, FrameBuffer
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver

if TYPE_CHECKING:
    from so101_sim.twin import Twin

_COMPACT_COST = 0.015
_STANDARD_COST, _STANDARD_PIXELS = 0.55, 2 * 640 * 480


def twin_ports(twin: "Twin", driver: Driver, clock: Clock, shape: Architecture) -> RolloutPorts:
    """In lockstep, where an inference is charged a fixed cost."""
    from so101_sim.direct import twin_frame_buffers

    pixels = sum(width * height for width, height in shape.cameras.values())
    cost = _COMPACT_COST + (not shape.compact) * _STANDARD_COST * pixels / _STANDARD_PIXELS
    watching = partial(twin_frame_buffers, twin, max(shape.cameras.values()))
    charged = partial(ChargedInference, clock=clock, cost=cost)
    return RolloutPorts(
        clock, DirectArm(driver, clock), driver, driver.alignment, watching, charged
    )


def bench_ports(bench: Bench, driver: Driver, clock: Clock, shape: Architecture) -> RolloutPorts:
    if bench.attendant is not None:
        return twin_ports(bench.attendant.twin, driver, clock, shape)

    @contextmanager
    def watching(names: list[str]) -> Iterator[Mapping[str, FrameBuffer]]:
        with ExitStack() as stack:
            cameras = {name: stack.enter_context(bench.camera(name, False)) for name in names}
            yield {name: c for name, c in cameras.items() if isinstance(c, FrameBuffer)}

    return RolloutPorts(clock, DirectArm(driver, clock), driver, driver.alignment, watching)
