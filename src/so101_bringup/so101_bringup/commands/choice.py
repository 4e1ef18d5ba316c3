"""Which arm a verb works on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from so101_bringup.commands.options import require_one_arm
from so101_core.errors import BadInputError, BusLostError

if TYPE_CHECKING:
    from so101.bench import Bench
    from so101.ros.client import ClientNode
    from so101_bringup.graph.options import GraphOptions

DISCOVERY_TIME, SHORT_LOOK = 8.0, 1.5


@contextmanager
def chosen_bench(
    port: Path | None,
    sim: bool,
    config: Path | None,
    calibration: Path | None = None,
    faults: list[str] | None = None,
    profile: str = "measured",
    seed: int = 0,
    rig_seed: int | None = None,
    *,
    follower: bool = False,
) -> Iterator["Bench"]:
    require_one_arm(port, sim, faults)
    from so101.bench import real_bench, twin_bench
    from so101_core.config import load_config

    if port is not None:
        yield real_bench(port, load_config(config), calibration, follower)
    else:
        twin = profile, seed, faults or [], calibration, rig_seed
        with twin_bench(load_config(config), *twin) as bench:
            yield bench


def ask_if_leader(options: "GraphOptions") -> None:
    """The driver's node has no terminal to ask on. It warns instead, and reports any fault."""
    from so101.terminal import terminal_operator

    if options.twin is None and not options.follower and terminal_operator() is not None:
        from so101_bringup.graph.nodes import nodes
        from so101_hardware.calibration.joint_map import read_calibration

        nodes(options)  # Bad input is refused first.
        with (
            chosen_bench(options.port, False, options.config, options.calibration) as bench,
            suppress(BusLostError),
            bench.bus() as bus,
        ):
            bench.expectation.vet(bench.expectation.in_use(read_calibration(bus)))


@contextmanager
def running_graph(
    namespace: str, *own_arm_options: object, patience: float = DISCOVERY_TIME
) -> Iterator["ClientNode"]:
    """For a verb that names no arm. It reaches only a graph that was started on one."""
    hint = "Give --port PATH or --sim, or start a graph with 'so101 up'"
    if any(own_arm_options):
        raise BadInputError("Those options need --port PATH or --sim. A running graph has its own.")
    try:
        from so101.ros.client import connected
    except ImportError:
        raise BadInputError("Say which arm to use: give --port PATH or --sim.") from None
    with connected(namespace) as client:
        if not client.finds_driver(patience):
            raise BadInputError(
                f"No so101 graph answers. {hint}, in this namespace and domain. For a graph on "
                "another computer, add --network there and here."
            )
        yield client
