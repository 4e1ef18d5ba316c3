"""The session on a running graph. Its nodes do what they can; for the rest it borrows the port."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101.jobs.judging import twin_judgement
from so101.ros.client import ClientNode, connected, message_of
from so101.ros.driver_settings import DriverSettings, driver_settings
from so101.ros.peer import Peer
from so101.session.base import Claim, Say, Session
from so101.session.port import of_real_arm
from so101.target import DISCOVERY_TIME, Target
from so101.terminal import terminal_operator
from so101_core.config import Config, Role, load_config
from so101_core.errors import BadInputError, BusLostError, BusyError
from so101_core.frames import Array
from so101_core.job import JobClock, wait_for
from so101_core.operator import Operator
from so101_core.ports import Camera, Clock, FrameBuffer, SceneSource
from so101_core.setups import known_ports
from so101_core.workcell import Workcell
from so101_hardware.bus.link import Link, SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation, expectation_from
from so101_hardware.driver.driver import Driver
from so101_interfaces.srv import ClaimArm
from so101_ros.arm import RosArm
from so101_ros.claims import DRIVER
from so101_ros.feeds import require_published

if TYPE_CHECKING:
    from so101.jobs.pick_request import PickRequest
    from so101_act.rollout.request import RolloutRequest
    from so101_act.rollout.runner import RolloutPorts
    from so101_diagnostics.doctor.diagnosis import Diagnosis
    from so101_pick_place.ports import PickPorts
    from so101_pick_place.report import Report
    from so101_recorder.plan import RecordingPlan, Tally

_LONGEST_HOMING = 120.0  # s, which leaves room for a twin that runs slower than real time
_TAKING_BACK = 5.0  # s in which the driver's node reopens its port and checks the arm
_ASKING_PERIOD = 0.1  # s between two questions whether the arm is parked


class GraphSession(Session):
    name = "the graph"
    hears_stop = False  # The driver's node passes it on to whoever holds the arm.

    def __init__(
        self, client: ClientNode, config: Path | None = None, patience: float = DISCOVERY_TIME
    ) -> None:
        """`config` is a copy of the graph's file, for a graph on another computer."""
        super().__init__()
        self.client, self._config_copy, self._patience = client, config, patience

    @cached_property
    def settings(self) -> DriverSettings:
        return driver_settings(self.client, self._config_copy)

    @cached_property
    def peer(self) -> Peer:
        """Made at first need, since it keeps to the graph's time and needs its configuration."""
        in_step = self.client.in_step(self.settings.sim_time, self.settings.config)
        return Peer(self._resources.enter_context(in_step))

    @cached_property
    def config(self) -> Config:  # type: ignore[override]
        return load_config(self.settings.config)

    @cached_property
    def time(self) -> Clock:  # type: ignore[override]
        return self.peer.clock

    @cached_property
    def simulated(self) -> bool:  # type: ignore[override]
        return bool(self.client.driver_parameters("twin")[0])

    @cached_property
    def operator(self) -> Operator | None:  # type: ignore[override]
        if not self.simulated:
            return terminal_operator()
        from so101_sim.ros.operator_client import TwinOperator

        return self.client.run(lambda: TwinOperator(self.client, self.client.wall))

    @cached_property
    def expectation(self) -> Expectation:  # type: ignore[override]
        settings = self.settings
        expectation = expectation_from(settings.calibration, settings.fits)
        if self.simulated:
            return expectation
        return of_real_arm(expectation, self.config, self.operator, settings.follower)

    def begin_episode(self) -> None:
        self._ready()
        if self.simulated:
            self.client.trigger("twin", "twin/begin")

    def verdict(self) -> dict[str, Any] | None:
        return json.loads(self.client.trigger("twin", "twin/verdict")) if self.simulated else None

    @contextmanager
    def job(self, clock: Clock | None = None) -> Iterator[JobClock]:
        try:
            with super().job(clock) as job:
                yield job
        finally:
            if "peer" in vars(self):
                self.peer.rest()

    @contextmanager
    def held(self) -> Iterator[None]:
        """The arm is claimed for each job alone, so that others may use it in between."""
        with self._listen(wanted=True):
            yield

    # The cameras.

    def _open_camera(
        self, name: str, clock: Clock, calibrated: bool
    ) -> AbstractContextManager[Camera]:
        self.require_cameras([name])
        return nullcontext(self.peer.camera(name, clock))

    def frame_buffers(
        self, sizes: Mapping[str, tuple[int, int]]
    ) -> AbstractContextManager[Mapping[str, FrameBuffer]]:
        return self.peer.frame_buffers(list(sizes))

    def require_cameras(self, names: Sequence[str]) -> None:
        super().require_cameras(names)
        for name in names:
            require_published(self.peer.node, name)

    def scenes(self, workcell: Workcell, clock: Clock) -> AbstractContextManager[SceneSource]:
        workcell.require_same_rig()
        self.require_cameras([self.config.cameras.require("fixed")])
        return self.peer.scenes(clock)

    # The arm, through the driver's node.

    def workcell(self) -> Workcell:
        return self.peer.alignment.wait_for_workcell(self.time)

    def joints(self) -> Array:
        return self.peer.joints()

    @contextmanager
    def claim(self) -> Iterator[Claim]:
        with self._claimed() as (arm, job):
            yield Claim(arm, job, self.workcell())

    @contextmanager
    def _claimed(self) -> Iterator[tuple[RosArm, JobClock]]:
        with self.job() as job, self.peer.working(), self.peer.arm.claimed(job) as arm:
            self.has_driven = True
            yield arm, job

    def home(self) -> None:
        """By the driver's service, which needs no copy of the configuration here."""
        self.has_driven = True
        with self.job(self.client.wall) as job:
            try:
                reply = self.client.call(DRIVER, "home", _LONGEST_HOMING, clock=job)
            except BaseException:
                self.client.stop()  # A service cannot be cancelled.
                raise
        message_of(reply)

    def park(self) -> None:
        with self._claimed() as (arm, job):
            while not self.peer.arm.claims.ask(ClaimArm.Request.PARK, arm.token):
                job.sleep(_ASKING_PERIOD)

    # The arm, on the borrowed port.

    def link(self) -> Link:
        return SerialLink(str(self.settings.port), self.config.arm.baud_rate)

    @contextmanager
    def bus(self) -> Iterator[ServoBus]:
        if not self.settings.port.exists():
            raise BadInputError(
                f"This needs the arm's port, and {self.settings.port} is not on this computer.",
                "Run it where the graph's driver runs.",
            )
        lease = JobClock(self.time)
        with (
            self.peer.arm.claims.held(lease, borrow_port=True),
            self.watched(lease.check),
            super().bus() as bus,
        ):
            yield bus

    @contextmanager
    def _own_driver(self, expectation: Expectation) -> Iterator[None]:
        """The driver's node must know whether the arm is parked, so as to park it at its end."""
        with suppress(BusLostError):
            self._retrying(self._wake)
        parked = False
        try:
            with super()._own_driver(expectation):
                yield
                parked = self.driver[0].parked
        finally:
            if parked:
                self._retrying(self.park)

    def _ticking(self, driver: Driver) -> AbstractContextManager[Clock]:
        return self.peer.ticking(driver)

    def _wake(self) -> None:
        with self._claimed():
            pass

    def _retrying(self, work: Callable[[], None]) -> None:
        """For a driver's node that may still be taking its port back."""

        def attempt() -> bool | None:
            with suppress(BusLostError, BusyError):
                work()
                return True
            return None

        if not wait_for(self.time, attempt, _TAKING_BACK):
            work()

    # The larger jobs.

    @contextmanager
    def picking(self, roles: Collection[Role], open_loop: bool = False) -> Iterator["PickPorts"]:
        self.require_cameras([self.config.cameras.require(role) for role in sorted(roles)])
        clients = self.peer.pick_clients
        with self._claimed() as (arm, job):
            yield clients.ports(job, arm, self.workcell(), open_loop)

    @contextmanager
    def rolling_out(self) -> Iterator["RolloutPorts"]:
        with self.job() as job, self.peer.working(), self.peer.policy_clients.ports(job) as ports:
            self.has_driven = True
            yield ports

    def pick_place(self, request: "PickRequest", on_phase: Say = lambda _phase: None) -> "Report":
        with self._by_a_node() as watch:
            return self.client.pick_place(request, on_phase, watch)

    def record(
        self, plan: "RecordingPlan", tally: "Tally", figures: dict[str, Any], say: Say, ask: Say
    ) -> None:
        with self._by_a_node() as watch:
            self.client.record(plan, tally, say, ask, watch)

    def run_policy(
        self, request: "RolloutRequest", figures: dict[str, Any], say: Say, by_twin: bool = True
    ) -> str:
        """A user's class runs in this process, since a node imports nothing that a goal names.

        After the act node's run, a twin has the last word, unless the camera has found a failure.
        """
        if by_twin:
            self.begin_episode()
        if request.controller:
            return super().run_policy(request, figures, say, by_twin)
        with self._by_a_node() as watch:
            sentence = self.client.run_policy(request, figures, say, watch)
        if not (by_twin and figures["cube_to_plate"] and (verdict := self.verdict())):
            return sentence
        judgement = twin_judgement(verdict)
        figures["verdict"] = judgement.verdict
        return judgement.conclude("The policy has ended, and the arm holds.")

    def diagnose(self, on_step: Say, ask: bool = True) -> "Diagnosis":
        from so101_diagnostics.ros.doctor_client import diagnose_in_graph

        with self.job(self.client.wall) as job:
            return diagnose_in_graph(self.client, job, self.operator if ask else None, on_step)

    def soften(self, mode: str, seconds: float | None, say: Say) -> dict[str, Any]:
        if seconds is not None:
            raise BadInputError(
                "A graph's arm stays soft until 'so101 soft --off'.", "Leave --seconds out."
            )
        service = "guide" if mode == "guide" else "soft"
        return {"message": self.client.trigger(DRIVER, service, on=mode != "stiff")}

    @contextmanager
    def _by_a_node(self) -> Iterator[Callable[[], None]]:
        """Yields what to call while the node works. It raises if the goal is to be cancelled."""

        def watch() -> None:
            self._watch()
            job.check()

        self._ready()
        self.has_driven = True
        with self.job(self.client.wall) as job:
            watch()
            yield watch

    def _ready(self) -> None:
        if not self.client.was_ready:
            self.client.wait_until_ready(max(self._patience, DISCOVERY_TIME))


@contextmanager
def graph_session(target: Target, patience: float) -> Iterator[GraphSession]:
    """It reaches only a graph that was started on an arm or a twin."""
    with connected(target.namespace) as client:
        if not client.finds_driver(patience):
            raise BadInputError(
                "No so101 graph answers.",
                "".join(f"For the arm that was set up, give --port {p}. " for p in known_ports())
                + "Give --port PATH or --sim (in Python, port or sim), or start a graph with "
                "'so101 up', in this namespace and domain. For a graph on another computer, add "
                "--network there and here.",
            )
        with GraphSession(client, target.config, patience) as session:
            if target.config is not None:
                session.settings  # noqa: B018  # It refuses a file that is not the graph's.
            yield session
