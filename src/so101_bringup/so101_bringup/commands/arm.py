"""`so101 pick`, `home`, `park` and `stop`."""

from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Annotated

import typer

from so101_bringup.commands.choice import DISCOVERY_TIME, SHORT_LOOK, chosen_bench, running_graph
from so101_bringup.commands.options import (
    CalibrationFile,
    ConfigFile,
    Fault,
    Follower,
    Json,
    Namespace,
    Network,
    Port,
    Profile,
    RigSeed,
    Seed,
    Sim,
)
from so101_bringup.commands.output import Output
from so101_core.errors import BadInputError, CancelledError, Code, NodeLostError

_LONGEST_HOMING = 120.0


def pick(
    port: Port = None,
    sim: Sim = False,
    target: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="X Y", help="Metres in base_link, instead of the plate."),
    ] = None,
    open_loop: Annotated[
        bool, typer.Option("--open-loop", help="Descend without the wrist camera.")
    ] = False,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    profile: Profile = "measured",
    seed: Seed = 0,
    rig_seed: RigSeed = None,
    fault: Fault = None,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Put the cube on the plate.

    Without --port or --sim, the running graph does it. Ctrl-C cancels, and the arm holds.
    """
    output = Output(as_json)

    def enter(phase: str) -> None:
        output.say(f"  {phase}")

    timing: dict[str, float] = {}
    if port is None and not sim:
        with running_graph(namespace, calibration, fault, config) as client:
            client.wait_until_ready(DISCOVERY_TIME)
            try:
                report = client.pick_place(open_loop, target, enter)
            except KeyboardInterrupt:
                raise CancelledError("The goal was cancelled. The arm holds its pose.") from None
    else:
        from so101.jobs.pick import pick_place

        with chosen_bench(
            port, sim, config, calibration, fault, profile, seed, rig_seed, follower=follower
        ) as bench:
            names = ("overhead",) if open_loop else ("overhead", "wrist")
            with ExitStack() as stack:
                # The cameras open first, so that a missing one leaves the arm untouched.
                cameras = {n: stack.enter_context(bench.camera(n)) for n in names}
                driver, job = stack.enter_context(bench.driving())
                wrist, overhead = cameras.get("wrist"), cameras["overhead"]
                report = pick_place(driver, job, bench.config, wrist, overhead, target, enter)
            timing = bench.timing()
    if report.code == Code.BAD_INPUT:
        raise BadInputError(report.message)
    ok = report.code == Code.SUCCESS
    for setback in report.setbacks:
        output.say(str(setback))
    output.say(report.message if ok else f"Failed ({report.code.label}): {report.message}")
    output.conclude(asdict(report) | timing, report.code, report.message)


def home(
    port: Port = None,
    sim: Sim = False,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    fault: Fault = None,
    namespace: Namespace = "",
    _network: Network = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Switch on every joint's torque, and raise the arm to its home pose.

    The arm stays there, holding, until 'so101 park'. Without --port or --sim, the running graph
    does it.
    """
    if port is None and not sim:
        with running_graph(namespace, calibration, fault, config) as client:
            try:
                message = client.trigger("servo_driver", "home", _LONGEST_HOMING)
            except KeyboardInterrupt:  # A service cannot be cancelled.
                client.trigger("servo_driver", "stop")
                raise CancelledError("Interrupted. The arm holds its pose.") from None
    else:
        from so101_hardware.driver.direct_arm import DirectArm

        with (
            chosen_bench(port, sim, config, calibration, fault, follower=follower) as bench,
            bench.driving() as (driver, job),
        ):
            arm = DirectArm(driver, job)
            arm.follow(driver.paths.free_move(arm.joints(), driver.paths.home))
        message = "The arm is home, and holds. 'so101 park' folds it and lets go."
    _report(message, as_json)


def park(
    port: Port = None,
    sim: Sim = False,
    calibration: CalibrationFile = None,
    follower: Follower = False,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Fold the arm, and switch its torque off. A graph does this by itself when it ends."""
    from so101_hardware.driver.direct_arm import DirectArm

    with (
        chosen_bench(port, sim, config, calibration, follower=follower) as bench,
        bench.driving() as (driver, job),
    ):
        DirectArm(driver, job).park()
    _report("The arm is parked, and its torque is off.", as_json)


def stop(
    port: Port = None,
    namespace: Namespace = "",
    _network: Network = False,
    # An option typed out of habit must not keep the arm moving.
    _config: Annotated[str, typer.Option("--config", hidden=True)] = "",
    as_json: Json = False,
) -> None:
    """End every motion at once. The arm holds its pose.

    This stops each arm that you drive on this computer, and the graph in your ROS domain. --port
    or --namespace keeps it to one.
    """
    from so101_hardware.driver.stop_line import stop_arms

    output = Output(as_json)
    stopped = [] if namespace and port is None else stop_arms(port)
    for name in stopped:
        output.say(f"The arm on {name} holds its pose.")
    if port is None:
        with suppress(ImportError):
            from so101.ros.client import connected

            with connected(namespace) as client:
                if client.finds_driver(SHORT_LOOK if stopped else DISCOVERY_TIME):
                    client.trigger("servo_driver", "stop")
                    stopped.append(client.resolve_service_name("stop"))
                    output.say("The graph's arm holds its pose.")
    if not stopped:
        raise NodeLostError(
            "No so101 program is driving an arm. If one moves, cut its power. A graph on another "
            "computer is reached only with --network."
        )
    output.finish({"stopped": stopped})


def _report(message: str, as_json: bool) -> None:
    output = Output(as_json)
    output.say(message)
    output.finish({"message": message})


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 pick --sim --target 0.25 -0.1")(pick)
    app.command(epilog="Example: so101 home --port /dev/ttyACM0")(home)
    app.command(epilog="Example: so101 park --port /dev/ttyACM0")(park)
    app.command(epilog="Example: so101 stop")(stop)
