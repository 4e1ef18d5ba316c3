"""The direct wiring of a policy to a driver and its cameras."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING

from so101.bench import Bench
from so101_act.loaded_policy import Size
from so101_act.rollout.runner import RolloutPorts
from so101_core.ports import Clock, FrameBuffer
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver

if TYPE_CHECKING:
    from so101_sim.twin import Twin


def twin_ports(twin: "Twin", driver: Driver, clock: Clock) -> RolloutPorts:
    """In lockstep, where an inference is charged a fixed cost."""
    from so101_sim.direct import twin_frame_buffers

    def watching(sizes: Mapping[str, Size]) -> AbstractContextManager[Mapping[str, FrameBuffer]]:
        return twin_frame_buffers(twin, max(sizes.values()), sizes) if sizes else nullcontext({})

    arm = DirectArm(driver, clock)
    return RolloutPorts(clock, arm, driver, driver.workcell, watching, lockstep=True)


def bench_ports(bench: Bench, driver: Driver, clock: Clock) -> RolloutPorts:
    if bench.attendant is not None:
        return twin_ports(bench.attendant.twin, driver, clock)

    @contextmanager
    def watching(names: Mapping[str, Size]) -> Iterator[Mapping[str, FrameBuffer]]:
        with ExitStack() as stack:
            cameras = {name: stack.enter_context(bench.camera(name, False)) for name in names}
            yield {name: c for name, c in cameras.items() if isinstance(c, FrameBuffer)}

    return RolloutPorts(clock, DirectArm(driver, clock), driver, driver.workcell, watching)
