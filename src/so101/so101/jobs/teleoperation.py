"""A leader arm, and a dataset for what it demonstrates, on a session."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from so101.jobs.recording import dataset_sink
from so101.session.base import Session
from so101_core.alignment import stored_alignment
from so101_core.errors import BadInputError
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import expectation_from, identify
from so101_recorder.plan import RecordingFormat
from so101_recorder.teleoperation import demonstration
from so101_recorder.teleoperation.episode_keys import EpisodeKeys
from so101_recorder.teleoperation.leader import Leader


@contextmanager
def leader_of(session: Session, port: Path | None, calibration: Path | None) -> Iterator[Leader]:
    expectation = replace(
        session.expectation, calibration=expectation_from(calibration).calibration
    )
    with closing(ServoBus(session.leader_link(port))) as bus:
        leader = Leader(bus, session.config.arm.nominal, expectation)
        _refuse_swapped(session, leader)
        yield leader


def _refuse_swapped(session: Session, leader: Leader) -> None:
    with session.bus() as bus:
        follower = identify(bus, session.config.arm.nominal, session.expectation)
    arms = leader.calibration, follower
    aligned = [stored_alignment(session.expectation.fits, arm.identity).fitted for arm in arms]
    if aligned == [True, False]:
        raise BadInputError(
            "The arm at --leader is the one that was aligned, so the ports seem swapped.",
            "Exchange them.",
        )


def demonstrate(
    session: Session,
    leader: Leader,
    wanted: RecordingFormat | None,
    pressed: Callable[[], list[str]] | None,
    seconds: float | None,
    say: Callable[[str], None],
) -> dict[str, object]:
    """It ends at a key, or with no keys after so many seconds."""
    with ExitStack() as stack:
        sink = None if wanted is None else stack.enter_context(dataset_sink(session, wanted))
        driver, job = stack.enter_context(session.driving())
        keys = EpisodeKeys(sink.sampler(driver), wanted.task, say) if sink and wanted else None
        figures = demonstration.demonstrate(leader, driver, job, keys, pressed, seconds, say)
    return {"episodes": 0 if sink is None else sink.writer.episodes, **figures}
