import pytest

from so101_core.errors import CancelledError, StaleCameraError, StoppedError
from so101_core.job import JobClock, wait_for, wait_for_camera


class SteppedClock:
    def __init__(self):
        self.time, self.on_sleep = 100.0, lambda: None

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds
        self.on_sleep()

    def spent(self, work):
        self.sleep(0.5)


@pytest.fixture
def clock():
    return SteppedClock()


def test_a_job_sleeps_as_long_as_asked(clock):
    job = JobClock(clock)
    job.sleep(0.333)
    job.spent("planning")
    assert job.now() == pytest.approx(100.833)


def test_an_interruption_ends_a_long_sleep_within_20_ms(clock):
    job = JobClock(clock)
    clock.on_sleep = lambda: clock.time > 101 and job.interrupt(CancelledError("Enough."))
    with pytest.raises(CancelledError, match="Enough"):
        job.sleep(60)
    assert clock.time <= 101.021


@pytest.mark.parametrize("wait", [lambda job: job.sleep(0), lambda job: job.spent("planning")])
def test_every_later_wait_raises_the_first_reason(clock, wait):
    job = JobClock(clock)
    job.interrupt(StoppedError("First."))
    job.interrupt(CancelledError("Second."))
    for _ in range(2):
        with pytest.raises(StoppedError, match="First"):
            wait(job)


def test_wait_for_takes_any_answer_but_none(clock):
    assert wait_for(clock, lambda: 0 if clock.time > 100.1 else None, 5) == 0
    assert clock.time == pytest.approx(100.1, abs=0.011)


def test_a_silent_camera_is_named_after_two_seconds(clock):
    with pytest.raises(StaleCameraError, match="Nothing new came from the wrist camera for 2 s"):
        wait_for_camera(clock, lambda: None, "the wrist camera")
    assert clock.time == pytest.approx(102, abs=0.011)
