"""The session on a twin in this process. It runs in lockstep, and so repeats by its seed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101.session.base import SETTLING, Session
from so101.target import Target
from so101.terminal import note
from so101_core.config import Config, load_config
from so101_core.errors import MisalignedError
from so101_core.operator import OperatorRequest
from so101_core.ports import Camera, Clock, FrameBuffer
from so101_core.scratch import scratch_folder
from so101_hardware.bus.link import Link
from so101_hardware.calibration.identify import Expectation, expectation_from
from so101_hardware.calibration.store import CalibrationStore
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.driver import Driver
from so101_perception.intrinsics.lenses import nominal_lens
from so101_sim.direct import COMPUTE_COSTS, EagerCamera, TwinClock, twin_frame_buffers
from so101_sim.faults.injection import Faults
from so101_sim.folders import twin_fits
from so101_sim.people.leader import Hand
from so101_sim.people.operator import SimulatedOperator
from so101_sim.people.recording_operator import RecordingOperator
from so101_sim.rendering.cameras import own_lenses
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world.profiles import Profile, profile_named
from so101_sim.world.rig import as_told, rig_seed_of
from so101_sim.world.scenario import calibration_scenario, sample_scenario
from so101_sim.world.tabletop import parse_scene
from so101_sim.world.tabletop_sampling import with_tabletop

if TYPE_CHECKING:
    from so101_act.rollout.runner import RolloutPorts
    from so101_data.spec import Spec
    from so101_data.writer import DatasetWriter
    from so101_recorder.plan import Tally
    from so101_recorder.scripted.recorder import RecorderPorts


class TwinSession(Session):
    """For one of many episodes: nobody attends it, and `so101 stop` does not reach it."""

    name, simulated = "the twin", True
    hears_stop = False

    def __init__(self, twin: Twin, config: Config, expectation: Expectation) -> None:
        super().__init__()
        self.twin, self.config = twin, as_told(config, twin.scenario.rig)
        self.time, self.expectation, self.operator = TwinClock(twin), expectation, None

    def link(self) -> Link:
        return MemoryLink(self.twin.bus, self.twin.advance)

    def _ticking(self, driver: Driver) -> AbstractContextManager[Clock]:
        return nullcontext(DrivingClock(self.time, driver, COMPUTE_COSTS))

    def _open_camera(
        self, name: str, clock: Clock, calibrated: bool
    ) -> AbstractContextManager[Camera]:
        lens = None
        if not self.config.table.corner_tags:  # Its owner has no intrinsics but the set-up's.
            lens = own_lenses(self.config).get(name, nominal_lens(self.config.cameras.named(name)))
        return closing(EagerCamera(self.twin, name, clock, lens))

    def frame_buffers(
        self, sizes: Mapping[str, tuple[int, int]]
    ) -> AbstractContextManager[Mapping[str, FrameBuffer]]:
        if not sizes:
            return nullcontext({})
        return twin_frame_buffers(self.twin, max(sizes.values()), sizes)

    def leader_link(self, port: Path | None) -> Link:
        """A second twin, which a hand moves."""
        leader = self._resources.enter_context(closing(Twin(self.config, self.twin.scenario)))
        Hand(leader).move_with(self.twin)
        return MemoryLink(leader.bus, self.twin.advance)

    def verdict(self) -> dict[str, Any]:
        return asdict(self.twin.verdict())

    @contextmanager
    def rolling_out(self) -> Iterator["RolloutPorts"]:
        with super().rolling_out() as ports:
            yield replace(ports, lockstep=True)

    @contextmanager
    def writing(
        self, folder: Path, spec: "Spec"
    ) -> Iterator[tuple["DatasetWriter", Callable[..., Any]]]:
        """The twin waits for the encoder."""
        from so101_data.writer import DatasetWriter

        with DatasetWriter(folder, spec, wait=True) as writer:
            yield writer, lambda work, *arguments: work(*arguments)


class AttendedTwinSession(TwinSession):
    """For a user: `so101 stop` reaches it, and a simulated operator does what is asked."""

    hears_stop = True

    def __init__(
        self, twin: Twin, expectation: Expectation, profile: Profile, faults: Sequence[str]
    ) -> None:
        super().__init__(twin, twin.config, expectation)
        injected = Faults(twin)
        injected.set(faults)
        self.operator = SimulatedOperator(twin, injected, twin.arm)
        self.recording_operator = RecordingOperator(twin, profile)

    def attend_recording(
        self, earlier: int, tally: "Tally", figures: dict[str, Any]
    ) -> Callable[["RecorderPorts"], "RecorderPorts"]:
        """`figures` gets the judge's verdict on each episode that is kept."""
        helper = self.recording_operator
        if earlier and self.twin.scenario.tabletop is None:
            helper.begin_again(earlier)

        def before() -> None:
            if tally.attempts:
                helper.next_episode()
            self.twin.judge.begin()

        def after(kept: bool) -> None:
            if kept and self.twin.scenario.tabletop is None:
                figures.setdefault("verdicts", []).append(self.twin.verdict())

        def attend(ports: "RecorderPorts") -> "RecorderPorts":
            def ask(request: OperatorRequest) -> None:
                ports.ask(request)
                helper.ask(request)

            return replace(ports, ask=ask, before_attempt=before, after_attempt=after)

        return attend


def align_for_scene(target: Target, config: Config) -> None:
    """Things without tags need an alignment, and their table has no cube to make one with."""
    if target.sim and parse_scene(target.scene) != "cube":
        aligned_twin(target, config)


def aligned_twin(target: Target, config: Config | None = None) -> int:
    """Aligns its rig, unless that has been done, and returns the rig's seed."""
    from so101.jobs.align import align_arm

    config = config or load_config(target.config)
    fits, rig_seed = (
        twin_fits(target.profile, target.seed, target.rig_seed, config),
        rig_seed_of(target.seed, target.rig_seed),
    )
    twin = Twin(config, calibration_scenario(config, profile_named(target.profile), rig_seed))
    with closing(twin), TwinSession(twin, config, Expectation(fits=fits)) as session:
        if session.workcell().aligned:
            return rig_seed
        if not config.table.corner_tags:
            raise MisalignedError(
                "This twin has no corner tags, and has not been set up.",
                f"Run 'so101 setup --sim --profile {target.profile} --rig-seed {rig_seed}'.",
            )
        note("Aligning the twin. That is done once for each rig.")
        outcome = align_arm(session, fits)
    if outcome.alignment is None:
        raise MisalignedError(f"The twin cannot be aligned. {outcome.refusal}", "Try another seed.")
    return rig_seed


def twin_for(target: Target, config: Config) -> Twin:
    scenario = sample_scenario(config, profile_named(target.profile), target.seed, target.rig_seed)
    return Twin(config, with_tabletop(config, scenario, parse_scene(target.scene)))


@contextmanager
def twin_session(target: Target, config: Config | None = None) -> Iterator[AttendedTwinSession]:
    """Its calibrations stay out of the user's history. `config` stands in for the target's file."""
    config, profile = config or load_config(target.config), profile_named(target.profile)
    named = expectation_from(target.calibration).calibration if target.calibration else None
    align_for_scene(target, config)
    twin = twin_for(target, config)
    if named is not None and target.twin_adopts:
        twin.plant.adopt(named, twin.arm)
        twin.advance(SETTLING)
    with closing(twin), scratch_folder() as folder:
        fits = twin_fits(target.profile, target.seed, target.rig_seed, config)
        expectation = Expectation(named, CalibrationStore(folder), fits)
        with AttendedTwinSession(twin, expectation, profile, target.faults) as session:
            yield session
