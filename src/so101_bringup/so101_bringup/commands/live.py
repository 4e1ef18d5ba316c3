"""`so101 live`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from so101.target import DISCOVERY_TIME, Target
from so101.terminal import note
from so101_bringup.commands.options import (
    CameraNames,
    CheckpointDir,
    Json,
    UnitsName,
)
from so101_bringup.commands.output import Output, node_log
from so101_bringup.commands.target import ask_if_leader, graph_options, with_target
from so101_core.config import load_config
from so101_core.errors import BadInputError, CancelledError
from so101_core.processor import give_way
from so101_core.setups import known_ports
from so101_core.shell import quoted

if TYPE_CHECKING:
    from so101_act.rollout.request import RolloutRequest
    from so101_bringup.graph.supervisor import Supervisor
    from so101_web.arm_owner import Graph, SoleJob
    from so101_web.downloads import Download, Query
    from so101_web.library.folders import Folders


@with_target(scene=True)
def live(
    target: Target,
    listen: Annotated[
        str, typer.Option(metavar="[HOST:]PORT", help="Beyond loopback, the address has a token.")
    ] = "127.0.0.1:8101",
    folder: Annotated[
        Path, typer.Option(metavar="DIR", help="The page keeps datasets/ and runs/ in here.")
    ] = Path(),
    meshes: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The maker's URDF or MJCF, to draw the arm with."),
    ] = None,
    checkpoint: CheckpointDir = None,
    task: Annotated[str, typer.Option(metavar="TEXT", help="For a policy that reads one.")] = "",
    units: UnitsName = None,
    camera_names: CameraNames = "",
    as_json: Json = False,
) -> None:
    """Set the arm up, pick, record, learn and run policies in a browser, until Ctrl-C.

    --port and --sim start a graph, as 'so101 up' does; a twin is aligned first. Without them it
    joins the running one. An arm that has no configuration is set up first.
    """
    from so101.setup.choices import Choices
    from so101_act import shipped
    from so101_act.backends.registry import load_policy
    from so101_act.rollout.request import RolloutRequest, parse_camera_pairs
    from so101_bringup.graph.start import sole_graph
    from so101_data.units import parse_units
    from so101_web.access import Access
    from so101_web.arm_owner import ArmOwner
    from so101_web.learning.job import LearningJob
    from so101_web.library.folders import Folders
    from so101_web.library.routes import library_routes
    from so101_web.server import address_of, bind
    from so101_web.setup.job import SetupJob
    from so101_web.setup.sheet import sheet_routes
    from so101_web.site import announce, site

    access = Access.at(listen)
    if target.sim:
        target = replace(target, rig_seed=shipped.rig_for(checkpoint, target.rig_seed))
    policy = RolloutRequest(
        checkpoint, task, units=parse_units(units), cameras=parse_camera_pairs(camera_names)
    )
    if checkpoint is not None and not target.is_graph:
        load_policy(policy)
    graphs, setup = _Graphs(Folders(folder), policy, meshes), SetupJob(target, Choices())
    joined = _running_graph(target) if target.is_graph else None
    jobs: dict[str, SoleJob] = {}
    if joined is None:
        jobs = {"setup": setup, "learn": LearningJob(lambda: setup.target, graphs.folders)}
    facts = {
        "twin": joined.twin if joined else target.sim,
        "needs_setup": joined is None and _needs_setup(target),
        "folder": str(graphs.folders.root),
        "policy": _policy_label(checkpoint, joined is not None),
    }
    owner = ArmOwner(facts, jobs)
    routes = library_routes(graphs.folders) | sheet_routes() | {"shape": graphs.shape}

    with ExitStack() as stack:
        scratch = None if joined else stack.enter_context(sole_graph(target.namespace))
        listener = stack.enter_context(bind(access))
        dispatcher = stack.enter_context(site(listener, access, owner, routes, setup.answer))
        address = address_of(access, listener)

        def open_graph() -> "AbstractContextManager[Graph] | None":
            if joined is not None:
                return graphs.attached(target.namespace, joined.config, joined.sim_time)
            assert scratch is not None
            return None if _needs_setup(setup.target) else graphs.started(setup.target, scratch)

        @cache
        def ready() -> None:
            if facts["needs_setup"]:
                note("No arm has been set up for this yet, so the page begins with that.")
            announce(address, access)
            note("Ctrl-C ends the page." if joined else "Ctrl-C parks the arm and ends.")

        with suppress(KeyboardInterrupt):
            owner.run(open_graph, ready, dispatcher.end_jobs)
    if owner.left_holding and not target.sim:
        port = quoted(setup.target.port or "PORT")
        raise CancelledError(
            "The page has ended without parking the arm, whose torque may be on.",
            f"Hold it before you cut its power, or run 'so101 park --port {port}'.",
        )
    if graphs.supervisor is not None:
        graphs.supervisor.require_parked()
    Output(as_json).finish({"address": address})


@dataclass(frozen=True)
class _RunningGraph:
    config: Path | None
    sim_time: bool
    twin: bool


def _running_graph(target: Target) -> _RunningGraph | None:
    """None for a newcomer, who has neither a graph nor an arm that is set up."""
    from so101.ros.session import graph_session

    with ExitStack() as stack:
        try:
            session = stack.enter_context(graph_session(target, DISCOVERY_TIME))
        except BadInputError:
            if known_ports() or target != Target():
                raise
            return None
        return _RunningGraph(session.settings.config, session.settings.sim_time, session.simulated)


def _needs_setup(target: Target) -> bool:
    return not target.sim and target.config is None


def _policy_label(checkpoint: Path | None, joined: bool) -> str | None:
    """None leaves it open, since another's graph may have been given a checkpoint."""
    if checkpoint is not None:
        return str(checkpoint)
    return None if joined else "The one that comes with so101"


@dataclass
class _Graphs:
    """Starts or joins the page's graph, each time that the page needs one."""

    folders: "Folders"
    policy: "RolloutRequest"
    meshes: Path | None
    supervisor: "Supervisor | None" = None
    """Of the last graph that was started."""
    _shape: "Download | None" = None

    def shape(self, _query: "Query") -> "Download":
        if self._shape is None:
            raise BadInputError("The arm is not running yet.", "Set it up first.")
        return self._shape

    @contextmanager
    def started(self, target: Target, scratch: Path) -> Iterator["Graph"]:
        from so101_bringup.graph.nodes import nodes
        from so101_bringup.graph.options import told_config
        from so101_bringup.graph.supervisor import running

        self._load_shape(target.config)  # Bad input is refused before any work or question.
        fits = _aligned(target) if target.sim and target.scene == "cube" else None
        nodes(options := graph_options(target, scratch, fits=fits))
        ask_if_leader(target)
        config = told_config(options.twin, target.config)
        with (
            running(options, node_log) as self.supervisor,
            self.attached(target.namespace, config, target.sim) as graph,
        ):
            yield graph
        if self.supervisor.interrupted:  # The job for which the graph has ended must not begin.
            raise KeyboardInterrupt

    @contextmanager
    def attached(self, namespace: str, config: Path | None, sim_time: bool) -> Iterator["Graph"]:
        from so101.ros.client import connected
        from so101.ros.session import GraphSession
        from so101_bringup.graph.nodes import START_TIME
        from so101_web.ros.page import graph_of

        self._load_shape(config)
        watch = self.supervisor.check if self.supervisor else lambda: None
        with connected(namespace, None, sim_time, watch, config) as client:
            client.wait_until_ready(START_TIME)
            with (
                GraphSession(client, config) as session,
                graph_of(session, self.folders, self.policy) as graph,
            ):
                # What this thread starts later, such as the next driver, inherits its priority.
                give_way(but_this_thread=True)
                yield graph

    def _load_shape(self, config: Path | None) -> None:
        from so101_web.shapes.choice import arm_shape

        self._shape = arm_shape(load_config(config), self.meshes)


@cache
def _aligned(target: Target) -> Path | None:
    """The folder of the twin's alignment. None is the usual one, which its set-up has filled."""
    from so101.session.twin import aligned_twin
    from so101_eval.alignments import fits_for
    from so101_eval.episode import Setup

    if not load_config(target.config).table.corner_tags:
        aligned_twin(target)  # It refuses one that has not been set up.
        return None
    setup = Setup(target.profile, rig_seed=target.rig_seed, config_path=target.config, align=True)
    setup.check()
    note("Aligning the twin, unless that was done before.")
    return fits_for(setup, target.seed)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 live --sim")(live)
