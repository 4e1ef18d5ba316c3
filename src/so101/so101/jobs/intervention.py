"""A policy's run in which a person at the leader arm may take over."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from so101.jobs.recording import dataset_sink
from so101.session.base import Session
from so101_act.backends.registry import load_policy
from so101_act.loaded_policy import USUAL_FPS
from so101_act.rollout.cameras import match_cameras
from so101_act.rollout.judging import tasks_of
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import Runner
from so101_core.errors import IdlePolicyError
from so101_recorder.corrections.supervisor import TakeoverError
from so101_recorder.plan import TASK, RecordingFormat
from so101_recorder.teleoperation.demonstration import Pressed, correct
from so101_recorder.teleoperation.episode_keys import EpisodeKeys
from so101_recorder.teleoperation.leader import Leader


def run_attended(
    session: Session,
    leader: Leader,
    request: RolloutRequest,
    pressed: Pressed,
    say: Callable[[str], None],
) -> int:
    """Returns how many corrections were added to `request.dataset`, which gets nothing else."""
    assert request.dataset is not None
    loaded = load_policy(request)
    sizes = dict(match_cameras(loaded, request, session.config).values())
    task = next(iter(tasks_of(request, loaded)), TASK)
    fps = round(loaded.metadata.fps or request.fps or USUAL_FPS)
    size = max(sizes.values(), default=RecordingFormat.size)
    wanted = RecordingFormat(request.dataset, task, tuple(sizes), size, fps)

    def watch(_goal: object) -> None:
        if "space" in pressed():
            raise TakeoverError("operator")

    with dataset_sink(session, wanted) as sink, session.rolling_out() as ports:
        say("Hold the leader. Space takes over.")
        with suppress(TakeoverError, IdlePolicyError):
            say(Runner(loaded, replace(request, dataset=None), ports, say, watch).run())
            return 0
        driver, _ = session.driver
        episodes = EpisodeKeys(sink.sampler(driver), task, say, "operator")
        correct(leader, driver, ports.clock, episodes, pressed, say)
        return episodes.kept
