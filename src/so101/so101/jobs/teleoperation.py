"""The direct wiring of a leader arm, the keys and a dataset to a bench."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from so101.bench import Bench
from so101.jobs.recording import studio
from so101_core.alignment import stored_alignment
from so101_core.errors import BadInputError, CancelledError
from so101_core.frames import Array
from so101_core.holding import require_empty_jaws
from so101_core.job import WallClock
from so101_core.ports import Clock
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import expectation_from, identify
from so101_hardware.driver.direct_arm import DirectArm
from so101_recorder.plan import RecordingFormat
from so101_recorder.teleoperation.episode_keys import KEYS, QUIT, EpisodeKeys
from so101_recorder.teleoperation.following import Teleoperation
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
            cameras = {n: stack.enter_context(bench.camera(n, False)) for n in wanted.cameras}
            for camera in cameras.values():
                camera.next_frame(-math.inf)
            opened = stack.enter_context(studio(bench, wanted, cameras))
        driver, job = stack.enter_context(bench.driving())
        if opened is not None and wanted is not None:
            takes = EpisodeKeys(opened.sampler(driver), wanted.task, say)
        require_empty_jaws(DirectArm(driver, job), job, bench.config)
        link = Teleoperation(leader, driver, job, say)
        if pressed is not None:
            _compare_wrists(link, pressed, say)
        elif gap := link.wrist_gap():
            say(f"The wrist will roll {abs(math.degrees(gap)):.0f} deg, to the leader's reading.")
        say("The arm goes to the leader's pose. Hold the leader still.")
        link.engage()
        if pressed is None:
            _follow_for(link, takes, job, seconds or 0)
        else:
            say(f"It follows. {KEYS if takes else 'Q: park, quit.'}")
            _follow_keys(link, takes, job, pressed)
        DirectArm(driver, job).park()
        if takes is not None:
            takes.report_saved(wait=True)
    if limits := str(link.limits):
        say(limits)
    counts = {"episodes": 0, "kept": 0, "discarded": 0}
    if opened is not None and takes is not None:
        counts = {
            "episodes": opened.writer.episodes,
            "kept": takes.kept,
            "discarded": takes.discarded,
        }
    return {**counts, "limited_s": link.limits.seconds()}


def _compare_wrists(link: Teleoperation, pressed: Pressed, say: Callable[[str], None]) -> None:
    if not link.wrist_gap():
        return
    say("Turn the leader's wrist until it points as the follower's does, and press Enter.")
    while "enter" not in (typed := pressed()):
        if set(typed) & set(QUIT):
            raise CancelledError("Given up. The arm holds its pose.")
        link.wait()
    if gap := link.match_wrists():
        say(f"The wrists' zeros differ by {math.degrees(gap):.0f} deg. That is allowed for.")


def _follow_for(
    link: Teleoperation, takes: EpisodeKeys | None, clock: Clock, seconds: float
) -> None:
    end = math.inf

    def over(leader: Array) -> bool:
        nonlocal end
        end = min(end, clock.now() + seconds)
        if takes is not None:
            takes.watch(leader)
        return clock.now() >= end

    if takes is not None:
        takes.press("space")
    link.follow(over)
    if takes is not None:
        takes.keep("unjudged")


def _follow_keys(
    link: Teleoperation, takes: EpisodeKeys | None, clock: Clock, pressed: Pressed
) -> None:
    wall = WallClock()
    offset = clock.now() - wall.now()

    def over(leader: Array) -> bool:
        # A twin left to itself would outrun the person at the keys.
        if (ahead := clock.now() - wall.now() - offset) > 0.005:
            wall.sleep(ahead)
        if takes is None:
            return any(key in QUIT for key in pressed())
        takes.watch(leader)
        return any(map(takes.press, pressed()))

    link.follow(over)
