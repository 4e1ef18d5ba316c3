"""`so101 pick`, `home`, `park`, `move`, `gripper` and `stop`."""

import math
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

from so101.jobs.readiness import Needs
from so101.target import DISCOVERY_TIME, Target
from so101_bringup.commands.options import (
    Json,
    Namespace,
    Network,
    Port,
    Where,
)
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import opened, with_target
from so101_core.errors import BadInputError, Code, NodeLostError

_SHORT_LOOK = 1.5  # s for a graph to answer, once an arm has been stopped already


@with_target(scene=True)
def pick(
    target: Target,
    what: Annotated[
        str | None, typer.Argument(metavar="[WHAT]", help="Such as 'blue brick'. Else the cube.")
    ] = None,
    where: Where = None,
    task: Annotated[
        str | None, typer.Option(metavar="SENTENCE", help="Both: 'put the red cube in the bowl'.")
    ] = None,
    spot: Annotated[
        tuple[float, float] | None,
        typer.Option("--target", metavar="X Y", help="Metres in base_link, instead of the plate."),
    ] = None,
    height: Annotated[
        float | None,
        typer.Option(metavar="Z", help="Of the surface at --target, if that is not the table."),
    ] = None,
    source: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="X Y Z", help="The middle of the thing to take, instead of the cube."),
    ] = None,
    open_loop: Annotated[
        bool, typer.Option("--open-loop", help="Descend without the wrist camera.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Put a thing in or on another; by default, the tagged cube on the plate.

    Without --port or --sim, the running graph does it. Ctrl-C cancels, and the arm holds.
    """
    from so101.jobs.pick_request import PickRequest
    from so101_core.config import Role

    if height is not None and spot is None:
        raise BadInputError("--height belongs to a --target.", "Give both, or neither.")
    output = Output(as_json)
    request = PickRequest.of(source, spot and (*spot, height or 0.0), what, where, task, open_loop)
    roles: list[Role] = [] if source and spot else ["fixed"]
    roles += [] if source or open_loop else ["wrist"]
    needs = Needs(roles, source=request.source, destination=request.destination)
    with opened(target, needs=needs) as session:
        report = session.pick_place(request, lambda phase: output.say(f"  {phase}"))
    if report.code == Code.BAD_INPUT:
        raise BadInputError(report.message)
    ok = report.code == Code.SUCCESS
    for setback in report.setbacks:
        output.say(str(setback))
    output.say(report.message if ok else f"Failed ({report.code.label}): {report.message}")
    output.conclude(asdict(report) | session.timing(), report.code, report.message)


@with_target()
def home(
    target: Target,
    as_json: Json = False,
) -> None:
    """Switch on every joint's torque, and raise the arm to its home pose.

    The arm stays there, holding, until 'so101 park'. Without --port or --sim, the running graph
    does it.
    """
    with opened(target) as session:
        session.home()
    _report("The arm is home, and holds. 'so101 park' folds it and lets go.", as_json)


@with_target()
def park(
    target: Target,
    as_json: Json = False,
) -> None:
    """Fold the arm, and switch its torque off.

    Without --port or --sim, the running graph does it, and wakes the arm at the next command.
    """
    with opened(target) as session:
        session.park()
    _report("The arm is parked, and its torque is off.", as_json)


@with_target()
def move(
    target: Target,
    position: Annotated[
        tuple[float, float, float],
        typer.Argument(metavar="X Y Z", help="Metres in base_link: forward, left and up."),
    ],
    pitch: Annotated[
        float | None,
        typer.Option(
            metavar="RAD", help="0 points outward, 1.57 down. Else as near to down as reaches."
        ),
    ] = None,
    roll: Annotated[
        float | None, typer.Option(metavar="RAD", help="The angle of wrist_roll. Else it stays.")
    ] = None,
    straight: Annotated[
        bool, typer.Option("--straight", help="Go along a straight line, not by any free path.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Take the fingertips to a point. The arm holds there, until 'so101 park'.

    Without --port or --sim, the running graph's arm moves.
    """
    from so101.jobs.moves import move_tool
    from so101_core.moves import ToolGoal

    goal = ToolGoal(position, pitch, roll, straight)
    with opened(target) as session:
        reached = move_tool(session, goal)
    error_mm = math.dist(reached, position) * 1e3
    message = f"The arm holds, {error_mm:.0f} mm from the point by its measured joints."
    _report(message, as_json, position=reached.round(4).tolist(), error_mm=round(error_mm, 1))


@with_target()
def gripper(
    target: Target,
    state: Annotated[str, typer.Argument(metavar="open|close", help="Or an angle in radians.")],
    as_json: Json = False,
) -> None:
    """Open or close the jaws. Closing stops on whatever is between them, and holds it.

    Without --port or --sim, the running graph's arm does it.
    """
    from so101.jobs import moves

    work = {"open": moves.open_gripper, "close": moves.close_gripper}.get(state.strip().lower())
    try:
        angle = math.nan if work else float(state)
    except ValueError:
        raise BadInputError(
            f"The gripper cannot {state[:60]!r}.", "Give open, close, or an angle in radians."
        ) from None
    with opened(target) as session:
        result = work(session) if work else moves.move_gripper(session, angle)
    message = f"The jaw is at {result.position:.2f} rad{', and holds something' * result.stalled}."
    _report(message, as_json, position=round(result.position, 4), holding=result.stalled)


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
                if client.finds_driver(_SHORT_LOOK if stopped else DISCOVERY_TIME):
                    client.stop()
                    stopped.append(client.resolve_service_name("stop"))
                    output.say("The graph's arm holds its pose.")
    if not stopped:
        raise NodeLostError(
            "No so101 program is driving an arm. If one moves, cut its power. A graph on another "
            "computer is reached only with --network."
        )
    output.finish({"stopped": stopped})


def _report(message: str, as_json: bool, **figures: object) -> None:
    output = Output(as_json)
    output.say(message)
    output.finish({"message": message} | figures)


def register(app: typer.Typer) -> None:
    app.command(epilog="Example: so101 pick 'blue brick' --to 'in the bowl'")(pick)
    app.command(epilog="Example: so101 home --port /dev/ttyACM0")(home)
    app.command(epilog="Example: so101 park --port /dev/ttyACM0")(park)
    # So that a negative coordinate is not taken for an option.
    signed = {"ignore_unknown_options": True}
    app.command(epilog="Example: so101 move 0.22 -0.06 0.12 --sim", context_settings=signed)(move)
    app.command(epilog="Example: so101 gripper open --sim", context_settings=signed)(gripper)
    app.command(epilog="Example: so101 stop")(stop)
