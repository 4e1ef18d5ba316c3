"""`so101 setup-motors`."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from so101.target import Target
from so101_bringup.commands.options import Json
from so101_bringup.commands.output import Output
from so101_bringup.commands.target import BARE_SERVOS, opened, with_target
from so101_core.errors import BadInputError, BusLostError
from so101_core.joints import JOINTS
from so101_core.operator import OperatorRequest

_CHAIN = OperatorRequest(
    "connect_all",
    "With the power off, chain the servos from the controller to the gripper. Switch the power on.",
)


@with_target(without=(*BARE_SERVOS, "faults"))
def setup_motors(
    target: Target,
    joint: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this one. Without a terminal, connect it first."),
    ] = None,
    start: Annotated[
        str, typer.Option("--from", metavar="NAME", help="Go on from this one, toward the base.")
    ] = JOINTS[-1],
    as_json: Json = False,
) -> None:
    """Give loose servos their ids and baud rate, one at a time, from the gripper to the base."""
    from so101_hardware.bus.motor_setup import give_id, lone_servo, set_up_motors
    from so101_hardware.bus.scan import QUICK_ROUNDS, roll_call

    target.require_own_arm()
    output = Output(as_json)
    joints = [_index(joint)] if joint else list(range(_index(start), -1, -1))
    with opened(replace(target, faults=("factory",)) if target.sim else target) as session:
        rate, operator = session.config.arm.baud_rate, session.operator
        if operator is None and not joint:
            raise BadInputError(
                "This needs a terminal, to ask for each servo in turn. Without one, connect a "
                "single servo and name it with --joint."
            )
        with session.bus() as bus:
            if operator is None:
                found = {JOINTS[joints[0]]: lone_servo(bus, rate)}
                give_id(bus, rate, found[JOINTS[joints[0]]], joints[0])
                output.say(f"The {JOINTS[joints[0]]} servo has id {joints[0] + 1}.")
            else:
                found = set_up_motors(bus, rate, operator, joints, output.say)
            if not joint and operator is not None and operator.do(_CHAIN):
                session.time.sleep(1.0)
                if not all(servo.responding for servo in roll_call(bus, QUICK_ROUNDS)):
                    raise BusLostError("Not all six answer in the chain. Run 'so101 doctor'.")
                output.say("All six answer. Next: so101 calibrate")
    servos = [
        {"joint": name, "id": JOINTS.index(name) + 1, "was": asdict(address)}
        for name, address in found.items()
    ]
    output.finish({"servos": servos})


def _index(name: str) -> int:
    if (tidy := name.strip().lower().replace("-", "_")) not in JOINTS:
        raise BadInputError(f"There is no joint {name!r}. Choose from: {', '.join(JOINTS)}.")
    return JOINTS.index(tidy)


def register(app: typer.Typer) -> None:
    app.command("setup-motors", epilog="Example: so101 setup-motors --port /dev/ttyACM0")(
        setup_motors
    )
