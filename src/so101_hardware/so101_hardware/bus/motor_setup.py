"""Gives loose servos their ids, one at a time."""

from collections.abc import Callable, Sequence

from so101_core.errors import BusLostError, CancelledError, ServoFaultError
from so101_core.joints import JOINTS
from so101_core.operator import Operator, OperatorRequest
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.scan import Address, is_shared, search
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS

_TRIES = 3  # tries at each step; bounds how often the operator is asked the same


def connect_alone(joint: int) -> OperatorRequest:
    return OperatorRequest(
        "connect_alone",
        f"With the power off, connect the {JOINTS[joint]} servo to the controller, and no other. "
        "Then switch the power on.",
        joint,
    )


def set_up_motors(
    bus: ServoBus,
    baud_rate: int,
    operator: Operator,
    joints: Sequence[int],
    say: Callable[[str], None],
) -> dict[str, Address]:
    """Returns where each servo was found."""
    found: dict[str, Address] = {}
    for joint in joints:
        resume = f"Go on with 'so101 setup-motors --from {JOINTS[joint]}'."
        for _ in range(_TRIES):
            if not operator.do(connect_alone(joint)):
                raise CancelledError("The set-up was given up.", resume)
            try:
                address = lone_servo(bus, baud_rate)
            except (BusLostError, ServoFaultError) as error:
                say(str(error))
                continue
            done = [name for name in found if SERVO_IDS[JOINTS.index(name)] == address.id]
            question = (
                f"This servo has id {address.id}, like the {''.join(done)} servo. Is it another?"
            )
            if not done or operator.says(OperatorRequest("another_servo", question, joint)):
                break
        else:
            raise ServoFaultError(f"The {JOINTS[joint]} servo was not found alone.", resume)
        give_id(bus, baud_rate, address, joint)
        found[JOINTS[joint]] = address
        say(f"The {JOINTS[joint]} servo has id {SERVO_IDS[joint]}.")
    return found


def lone_servo(bus: ServoBus, baud_rate: int) -> Address:
    searched = search(bus, baud_rate)
    found = searched.found
    if not found and not bus.anyone_there():
        raise BusLostError(
            "No servo answers.",
            f"Check the power supply, and both ends of the cable.{searched.gap}",
        )
    try:
        if len(found) == 1 and bus.link.set_baud_rate(found[0].baud_rate):
            servo = found[0].id
            if not is_shared(bus, servo):
                if (model := bus.read(sts.MODEL, [servo])[servo]) != sts.MODEL_NUMBER:
                    raise ServoFaultError(f"This servo is model {model}.", "Connect an STS3215.")
                return found[0]
    finally:
        bus.link.set_baud_rate(baud_rate)
    raise ServoFaultError("More than one servo answers.", "Leave only one on the controller.")


def give_id(bus: ServoBus, baud_rate: int, address: Address, joint: int) -> None:
    wanted = SERVO_IDS[joint]
    if address == Address(wanted, baud_rate):
        return
    try:
        bus.link.set_baud_rate(address.baud_rate)
        bus.ensure(sts.TORQUE_ENABLE, {address.id: 0})
        bus.ensure(sts.LOCK, {address.id: 0})
        # Each write changes how the servo is reached, so a lost one cannot simply be read back.
        any(bus.write(sts.ID, address.id, wanted) for _ in range(_TRIES))
        if address.baud_rate != baud_rate:
            index = sts.BAUD_RATES.index(baud_rate)
            any(bus.write(sts.BAUD_RATE, wanted, index) for _ in range(_TRIES))
    finally:
        bus.link.set_baud_rate(baud_rate)
    bus.ensure(sts.LOCK, {wanted: 1})
