"""One arm's share of a round: demonstrations, or a policy's trials with their corrections."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from so101.jobs.pick import pick_cameras, pick_ports
from so101.jobs.recording import dataset_sink
from so101.learning.folder import LearningFolder
from so101.learning.recipe import FPS, SIZE, Recipe, share_of
from so101.session.base import Session
from so101.target import LARGEST_SEED, Target
from so101.terminal import note
from so101_act.backends.registry import load_policy
from so101_act.checkpoint import find_checkpoint
from so101_act.loaded_policy import LoadedPolicy
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import RolloutPorts, Runner
from so101_core.errors import (
    DroppedError,
    EmptyGraspError,
    MisplacedError,
    NoCubeError,
    OutOfReachError,
)
from so101_core.joints import GRIPPER
from so101_hardware.driver.direct_arm import DirectArm
from so101_recorder.corrections.trials import CubeTrials, ThingTrials, Trial
from so101_recorder.plan import RecordingFormat, RecordingPlan, Tally
from so101_recorder.scripted.recorder import RecorderPorts
from so101_recorder.scripted.thing_recorder import is_untagged

_APART = 1_000_003  # between two runs' seeds, and beyond those that an evaluation is given
_UNTIDY = DroppedError, EmptyGraspError, MisplacedError, NoCubeError, OutOfReachError


@dataclass(frozen=True)
class Share:
    target: Target
    recipe: Recipe
    root: Path
    round: int
    job: int

    @property
    def plan(self) -> RecordingPlan:
        recipe, dataset = self.recipe, LearningFolder(self.root).dataset(self.round, self.job)
        return RecordingPlan(
            RecordingFormat(dataset, recipe.task, size=SIZE, fps=FPS),
            max(self.episodes, 1),
            recipe.rest_every,
            what=recipe.what,
            where=recipe.where,
            seed=_APART * (self.round * recipe.jobs + self.job),
        )

    @property
    def episodes(self) -> int:
        return share_of(self.recipe.episodes_in(self.round), self.job, self.recipe.jobs)

    def say(self, text: str) -> None:
        note(f"Twin {self.job + 1}: {text}" if self.recipe.jobs > 1 else text)


def collect(share: Share) -> None:
    """It resumes, and parks the arm at the end."""
    target, done = share.target, LearningFolder(share.root).trials(share.round, share.job)
    if len(done) >= share.episodes:
        return
    if target.sim and _is_plain(target.scene):
        seed = _APART * (target.seed + 1) + share.round * share.recipe.jobs + share.job
        target = replace(target, seed=seed % LARGEST_SEED)
    reached = 0
    while True:
        tally = Tally()
        try:
            with target.open() as session:
                if share.round:
                    _try_policy(session, share, done)
                else:
                    session.record(share.plan, tally, {}, share.say, share.say)
            return
        except _UNTIDY as trouble:  # Nobody can reach into a twin to put that right.
            if not target.sim or (count := len(done) + tally.episodes) <= reached:
                raise
            reached = count
            share.say(f"{trouble.cause} The twin's table is laid afresh.")


def _is_plain(scene: str) -> bool:
    """Whether it has the same things whatever the seed."""
    from so101_sim.world.tabletop import parse_scene

    return parse_scene(scene) in ("cube", "brick")


@dataclass(frozen=True)
class _Student:
    share: Share
    loaded: LoadedPolicy
    request: RolloutRequest
    ports: RolloutPorts
    done: list[Trial]

    def drive(self, watch: Callable[[float], None]) -> None:
        Runner(
            self.loaded, self.request, self.ports, lambda _text: None, lambda q: watch(q[GRIPPER])
        ).run()

    def tried(self, trial: Trial) -> None:
        share = self.share
        self.done.append(trial)
        LearningFolder(share.root).save_trials(share.round, share.job, self.done)
        outcome = f"the expert took over ({trial.takeover})" if trial.takeover else "unaided"
        share.say(f"Trial {len(self.done)} of {share.episodes}: {outcome}.")


def _try_policy(session: Session, share: Share, done: list[Trial]) -> None:
    plan, tally = share.plan, Tally(episodes=len(done))
    request = RolloutRequest(find_checkpoint(LearningFolder(share.root).run(share.round)))
    loaded, cameras = load_policy(request), pick_cameras(session, ("wrist", "fixed"))
    attend = session.attend_recording(len(done), tally, {})
    with (
        dataset_sink(session, plan.format) as sink,
        session.frame_buffers(dict(sink.spec.cameras)) as frame_buffers,
        session.rolling_out() as rolling,
    ):
        driver, _ = session.driver
        ports = RecorderPorts(
            pick_ports(session, driver, rolling.clock, cameras),
            DirectArm(driver, rolling.clock),
            lambda asked: share.say(asked.text),
            share.say,
        )
        kind = ThingTrials if is_untagged(plan) else CubeTrials
        trials = kind(attend(ports), sink.sampler(driver), plan, sink.writer.earlier, tally)
        watching = replace(rolling, watching=lambda _sizes: nullcontext(frame_buffers))
        trials.student = _Student(share, loaded, request, watching, done)
        trials.run()
