"""The options that choose an arm, declared once for every command that works on one."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from so101.jobs.readiness import Needs, naming_all_missing
from so101.target import DISCOVERY_TIME, Target
from so101_bringup.commands.options import (
    CalibrationFile,
    ConfigFile,
    Namespace,
    Network,
    Port,
    Profile,
    RigSeed,
    Scene,
    Seed,
)
from so101_core.errors import BadInputError, BusLostError, CancelledError

if TYPE_CHECKING:
    from so101.session.base import Session
    from so101_bringup.graph.options import GraphOptions

Command = Callable[..., None]

_OPTIONS: dict[str, tuple[Any, Any]] = {
    "port": (Port, None),
    "sim": (Annotated[bool, Option("--sim", help="Use a twin instead of an arm.")], False),
    "calibration": (CalibrationFile, None),
    "follower": (
        Annotated[
            bool,
            Option(
                "--follower", help="Confirm, once, that an arm that looks like a leader is none."
            ),
        ],
        False,
    ),
    "profile": (Profile, Target.profile),
    "seed": (Seed, Target.seed),
    "rig_seed": (RigSeed, None),
    "faults": (
        Annotated[
            list[str] | None,
            Option(
                "--fault",
                metavar="NAME[:JOINT]",
                help="A fault for the twin; see 'so101 twin --help'.",
            ),
        ],
        None,
    ),
    "scene": (Scene, Target.scene),
    "namespace": (Namespace, ""),
    "network": (Network, False),
    "config": (ConfigFile, None),
}
"""Each is a field of Target, but for `network`, which acts as it is parsed."""
BARE_SERVOS = ("calibration", "follower", "namespace", "network")
"""The options that mean nothing to a command that sets the servos up."""


def with_target(
    without: Collection[str] = (), scene: bool = False, armless_with: str = ""
) -> Callable[[Command], Command]:
    """Puts those options in the place of the command's first parameter, which takes a Target.

    `armless_with` names a parameter with which the command works on files alone.
    """
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, (kind, default) in _OPTIONS.items()
        if name not in without and (scene or name != "scene")
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            chosen = {option.name: values.pop(option.name) for option in options}
            chosen.pop("network", None)
            chosen["faults"] = tuple(chosen.get("faults") or ())
            command(Target(**chosen, armless=values.get(armless_with) is not None), **values)

        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *options)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate


@contextmanager
def opened(
    target: Target, patience: float = DISCOVERY_TIME, needs: Needs | None = None
) -> Iterator["Session"]:
    """With Ctrl-C as an error that says what became of the arm. `needs` are the job's."""
    with (
        target.open(patience) as session,
        nullcontext() if needs is None else naming_all_missing(session, needs),
    ):
        try:
            yield session
        except KeyboardInterrupt:
            if not session.has_driven:
                raise
            raise CancelledError("Interrupted. The arm holds its pose.") from None


def graph_options(target: Target, folder: Path, **others: Any) -> "GraphOptions":
    """For a graph on this port or twin. A twin makes its port in `folder`."""
    from so101_bringup.graph.options import GraphOptions, TwinOptions

    if target.scene != Target.scene:
        from so101.session.twin import align_for_scene
        from so101_core.config import load_config

        align_for_scene(target, load_config(target.config))
    twin = TwinOptions(
        target.profile,
        target.seed,
        target.rig_seed,
        faults=",".join(target.faults),
        scene=target.scene,
    )
    return GraphOptions(
        port=target.port or folder / "bus",
        twin=twin if target.sim else None,
        config=target.config,
        namespace=target.namespace,
        calibration=target.calibration,
        follower=target.follower,
        **others,
    )


def ask_if_leader(target: Target) -> None:
    """Before a graph starts. Its driver has no terminal to ask on, and would only warn."""
    from so101.terminal import terminal_operator
    from so101_hardware.calibration.joint_map import read_calibration

    if target.port is not None and not target.follower and terminal_operator() is not None:
        with target.open() as session, suppress(BusLostError), session.bus() as bus:
            session.expectation.vet(session.expectation.in_use(read_calibration(bus)))


def require_two_ports(target: Target, leader: Path | None) -> None:
    from so101_core.port_names import device_of

    if target.port and leader and device_of(target.port) == device_of(leader):
        raise BadInputError("--port and --leader are the same. 'so101 devices' lists the ports.")
