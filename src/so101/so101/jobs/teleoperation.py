"""The direct wiring of a leader arm, the keys and a dataset to a bench."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from so101.bench import Bench
from so101.jobs.recording import studio
from so101_core.alignment import stored_alignment
from so101_core.errors import BadInputError
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import expectation_from, identify
from so101_recorder.plan import RecordingFormat
from so101_recorder.teleoperation import demonstration
from so101_recorder.teleoperation.episode_keys import EpisodeKeys
from so101_recorder.teleoperation.leader import Leader

Pressed = Callable[[], list[str]]


@contextmanager
def leader_of(bench: Bench, port: Path | None, calibration: Path | None) -> Iterator[Leader]:
    """Without a port, the bench must be a twin, and gets another as its leader."""
    expectation = replace(bench.expectation, calibration=expectation_from(calibration).calibration)
    with ExitStack() as stack:
        link: Link
        if bench.attendant is None:
            link = SerialLink(str(port), bench.config.arm.baud_rate)
        else:
            from so101_sim.people.leader import Hand
            from so101_sim.servos.wire import MemoryLink
            from so101_sim.twin import Twin

            follower = bench.attendant.twin
            twin = stack.enter_context(closing(Twin(bench.config, follower.scenario)))
            Hand(twin).move_with(follower)
            link = MemoryLink(twin.bus, follower.advance)
        leader = Leader(stack.enter_context(closing(ServoBus(link))), bench.model, expectation)
        _refuse_swapped(bench, leader)
        yield leader


def _refuse_swapped(bench: Bench, leader: Leader) -> None:
    with bench.bus() as bus:
        follower = identify(bus, bench.model, bench.expectation)
    arms = leader.calibration, follower
    aligned = [stored_alignment(bench.expectation.fits, arm.identity).fitted for arm in arms]
    if aligned == [True, False]:
        raise BadInputError(
            "The arm at --leader is the one that 'so101 align' was run on, so the ports seem "
            "swapped. Exchange them."
        )


def demonstrate(
    bench: Bench,
    leader: Leader,
    wanted: RecordingFormat | None,
    pressed: Pressed | None,
    seconds: float | None,
    say: Callable[[str], None],
) -> dict[str, object]:
    """It ends at a key, or with no keys after so many seconds."""
    with ExitStack() as stack:
        opened = takes = None
        if wanted is not None:
            cameras = {
                n: stack.enter_context(bench.camera(n, False))
                for n in wanted.camera_names(bench.config)
            }
            for camera in cameras.values():
                camera.next_frame(-math.inf)
            opened = stack.enter_context(studio(bench, wanted, cameras))
        driver, job = stack.enter_context(bench.driving())
        if opened is not None and wanted is not None:
            takes = EpisodeKeys(opened.sampler(driver), wanted.task, say)
        figures = demonstration.demonstrate(leader, driver, job, takes, pressed, seconds, say)
    return {"episodes": 0 if opened is None else opened.writer.episodes, **figures}
