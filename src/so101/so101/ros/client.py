"""A client's node in a running graph, and the goals that it sends."""

import itertools
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rcl_interfaces.srv import GetParameters
from rclpy.parameter import Parameter, parameter_value_to_python
from std_srvs.srv import SetBool, Trigger

from so101.jobs.pick_request import PickRequest
from so101.session.clocks import WatchedClock
from so101_core.config import load_config
from so101_core.errors import Code
from so101_core.frames import BASE_FRAME
from so101_core.job import WallClock, wait_for
from so101_core.ports import Clock
from so101_interfaces.action import PickPlace, RecordEpisodes, RunPolicy
from so101_perception.things.words import clean
from so101_pick_place.recovery.setbacks import Setback
from so101_pick_place.report import Report
from so101_ros import convert
from so101_ros.calls import Action, Service, call_until_answered, parameter_client
from so101_ros.claims import DRIVER
from so101_ros.namespaces import OWN_TOPICS, check_namespace
from so101_ros.readiness import await_graph
from so101_ros.runtime import So101Node, ros, spinning

if TYPE_CHECKING:
    from so101_act.rollout.request import RolloutRequest
    from so101_recorder.plan import RecordingPlan, Tally

_LATECOMER = 20.0  # s by which the act node may start later than the graph
_MATCHING_TIME = 0.3  # s for DDS to match what has just been found, or to send a last message
_WINDING_UP = 10.0  # s; a node takes no goal until its last has ended, and it may be computing
_CUBE_TO_PLATE = PickRequest()
_numbers = itertools.count()


class ClientNode(So101Node):
    awaits_clock = False

    def __init__(self, watch: Callable[[], None], **options: Any) -> None:
        super().__init__(f"so101_cli_{os.getpid()}_{next(_numbers)}", **options)
        self._watch_graph = watch
        self.wall = WatchedClock(WallClock(), self.check)
        self.was_ready = False
        self._pick = Action(self, PickPlace, "pick_place", "pick_place", _WINDING_UP)
        self._get_parameters = parameter_client(self, DRIVER)
        self._stop = Service(self, Trigger, "stop", DRIVER)
        self._actions: dict[str, Action] = {}
        self._triggers: dict[str, Service] = {}

    def finds_driver(self, timeout: float) -> bool:
        return bool(wait_for(self.wall, lambda: self._stop.ready() or None, timeout))

    def stop(self) -> None:
        """Stops the arm and its job."""
        message_of(self._stop.call_at_once(self.wall, Trigger.Request()))

    def wait_until_ready(self, timeout: float, started: Callable[[], bool] = lambda: True) -> None:
        await_graph(self, self.wall, timeout, lambda: started() and self._pick.ready())
        self.wall.sleep(_MATCHING_TIME)
        self.was_ready = True

    def driver_parameters(self, *names: str) -> list[Any]:
        reply = call_until_answered(
            self.wall, DRIVER, self._get_parameters, GetParameters.Request(names=names)
        )
        return [parameter_value_to_python(value) for value in reply.values]

    @contextmanager
    def in_step(self, sim_time: bool, config: Path | None) -> Iterator["ClientNode"]:
        """A node with this time and configuration: this one if it has both, or else another."""
        if (self.get_parameter("use_sim_time").value, self.config) == (
            sim_time,
            load_config(config),
        ):
            yield self
            return
        overrides = _overrides(sim_time, config)
        node = ClientNode(
            self.check,
            context=self.context,
            namespace=self.get_namespace(),
            parameter_overrides=overrides,
        )
        with spinning(node):
            node.time.catch_up()
            yield node

    def pick_place(
        self,
        request: PickRequest = _CUBE_TO_PLATE,
        on_phase: Callable[[str], None] = lambda _phase: None,
        watch: Callable[[], object] = lambda: None,
    ) -> Report:
        goal, phases, started = PickPlace.Goal(open_loop=request.open_loop), [], self.time.now()
        ends = (goal.source, "what", request.source), (goal.target, "where", request.destination)
        for stamped, field, point in ends:
            if isinstance(point, str):
                setattr(goal, field, clean(point))
            elif point is not None:
                stamped.header.frame_id = BASE_FRAME
                stamped.point.x, stamped.point.y, stamped.point.z = map(float, point)

        def on_feedback(message: Any) -> None:
            phases.append(message.feedback.phase)
            on_phase(message.feedback.phase)

        result = self._pick.call(self.wall, goal, math.inf, watch, on_feedback)
        duration = self.time.now() - started
        setbacks = (
            Setback(s.failure_class, s.phase, s.evidence, s.recovery) for s in result.setbacks
        )
        history = tuple(phases), result.attempts, result.failure_class, tuple(setbacks)
        return Report(Code(result.outcome.code), result.outcome.message, duration, *history)

    def record(
        self,
        plan: "RecordingPlan",
        tally: "Tally",
        say: Callable[[str], None],
        ask: Callable[[str], None],
        watch: Callable[[], object] = lambda: None,
    ) -> None:
        from so101_recorder.ros.messages import goal_msg, update_tally

        def on_feedback(message: Any) -> None:
            update_tally(tally, message.feedback.tally)
            (ask if message.feedback.request else say)(message.feedback.message)

        action = self._action(RecordEpisodes, "record_episodes", "recorder", watch)
        result = action.call(self.wall, goal_msg(plan), math.inf, watch, on_feedback)
        update_tally(tally, result.tally)
        convert.raise_unless_success(result.outcome)

    def run_policy(
        self,
        request: "RolloutRequest",
        figures: dict[str, Any],
        say: Callable[[str], None],
        watch: Callable[[], object] = lambda: None,
    ) -> str:
        """`figures` is given the result's, however the run ends."""
        from so101_act.ros.messages import figures_from, goal_msg

        action, goal = self._action(RunPolicy, "run_policy", "act", watch), goal_msg(request)
        result = action.call(self.wall, goal, math.inf, watch, lambda m: say(m.feedback.message))
        figures |= figures_from(result)
        convert.raise_unless_success(result.outcome)
        return str(result.outcome.message)

    def trigger(self, node: str, service: str, timeout: float = 5.0, on: bool | None = None) -> str:
        """Call a Trigger service, or with `on` a SetBool, and return its message."""
        return message_of(self.call(node, service, timeout, on))

    def call(
        self,
        node: str,
        service: str,
        timeout: float,
        on: bool | None = None,
        clock: Clock | None = None,
    ) -> Any:
        """As `trigger`, but it returns the reply."""
        kind, fields = (Trigger, {}) if on is None else (SetBool, {"data": on})
        if service not in self._triggers:
            self._triggers[service] = Service(self, kind, service, node)
        return self._triggers[service].call(clock or self.wall, kind.Request(**fields), timeout)

    def _action(
        self, kind: Any, name: str, server: str, watch: Callable[[], object] = lambda: None
    ) -> Action:
        """Waits for a server that starts later than the graph."""
        if name not in self._actions:
            self._actions[name] = Action(self, kind, name, server, _WINDING_UP)

        def ready() -> bool | None:
            watch()
            return self._actions[name].ready() or None

        wait_for(self.wall, ready, _LATECOMER)
        return self._actions[name]

    def check(self) -> None:
        """Raises if the graph or this node has failed."""
        self._watch_graph()
        if self.failure is not None:
            raise self.failure


def message_of(reply: Any) -> str:
    """Of a Trigger or SetBool service. Its failure is raised."""
    if not reply.success:
        raise convert.error_from_string(reply.message)
    return str(reply.message)


def _overrides(sim_time: bool, config: Path | None) -> list[Parameter]:
    settings = {"use_sim_time": sim_time, "config": str(config or "")}
    return [Parameter(name, value=value) for name, value in settings.items()]


@contextmanager
def connected(
    namespace: str = "",
    domain: int | None = None,
    sim_time: bool = False,
    watch: Callable[[], None] = lambda: None,
    config: Path | None = None,
) -> Iterator[ClientNode]:
    check_namespace(namespace)
    remaps = [word for old, new in OWN_TOPICS.items() for word in ("-r", f"{old}:={new}")]
    with ros(["--ros-args", "--disable-external-lib-logs", *remaps], domain) as context:
        overrides = _overrides(sim_time, config)
        node = ClientNode(
            watch, context=context, namespace=namespace, parameter_overrides=overrides
        )
        with spinning(node):
            try:
                yield node
            except BaseException:
                with suppress(KeyboardInterrupt):
                    WallClock().sleep(_MATCHING_TIME)  # for a goal's cancel to go out
                raise
