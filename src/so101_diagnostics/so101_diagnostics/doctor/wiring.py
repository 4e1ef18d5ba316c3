"""Servos that do not answer, or not always. The bus is a chain: a break silences all behind it."""

from so101_core.joints import JOINTS
from so101_core.operator import OperatorRequest
from so101_diagnostics.doctor.examination import (
    Cause,
    Examination,
    Finding,
    cable_into,
    finding,
    replace_servo,
)
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.motor_setup import connect_alone
from so101_hardware.bus.scan import QUICK_ROUNDS, Address, Presence, roll_call, search
from so101_hardware.calibration.joint_map import SERVO_IDS

_LINK_ROUNDS = 150  # sync reads; enough to tell FLAKY_LOSS from a sound bus's
FLAKY_LOSS = 0.09
"""Share of the replies. A sound bus loses up to 2 %."""
_VERSION_READS = 5  # tries, since this cable loses replies
_SOUND_FIRMWARE = (3, 10)  # major and minor version; older ones are blamed for bad replies

_POWER_OFF = "Support the arm and switch its power off."
_CHECK_POWER = (
    "Check that the servos' own supply is plugged in and on: USB alone does not power them. On a "
    "Waveshare board, set both jumpers to B, for USB."
)


def check_presence(exam: Examination) -> list[Finding]:
    servos = roll_call(exam.bus, QUICK_ROUNDS)
    missing = [i for i, servo in enumerate(servos) if not servo.answered and not servo.shared]
    if not missing:
        return []
    if found := _duplicate(servos, missing):
        return [found]
    answering = [servo for index, servo in enumerate(SERVO_IDS) if index not in missing]
    searched = search(exam.bus, exam.config.arm.baud_rate, answering)
    if searched.gap:
        exam.unchecked.append(f"Some baud rates.{searched.gap} Try another adapter.")
    return [
        _misaddressed(exam, missing, searched.found) or _silent(exam, servos, missing, searched.gap)
    ]


def check_link(exam: Examination) -> list[Finding]:
    servos = roll_call(exam.bus, _LINK_ROUNDS)
    flaky = [index for index, servo in enumerate(servos) if servo.loss > FLAKY_LOSS]
    if not flaky:
        return []
    losses = ", ".join(f"{JOINTS[index]} {servos[index].loss:.0%}" for index in flaky)
    next_step = f"{_POWER_OFF} Reseat {cable_into(flaky[0])} at both ends; if that fails, swap it."
    address = sts.FIRMWARE_MAJOR.address
    reads = (exam.bus.read_block(SERVO_IDS, address, 2) for _ in range(_VERSION_READS))
    versions = {tuple(version) for blocks in reads for version in blocks.values()}
    if old := {version for version in versions if version < _SOUND_FIRMWARE}:
        next_step += " Firmware {}.{} is also blamed for bad replies: update it.".format(*min(old))
    evidence = f"Of {_LINK_ROUNDS} replies, these shares were lost or damaged: {losses}."
    return [finding("flaky_link", flaky[0], evidence, next_step)]


def _names(joints: list[int]) -> str:
    return ", ".join(f"{JOINTS[index]} (id {SERVO_IDS[index]})" for index in joints)


def _renumber(joints: list[int]) -> str:
    if len(joints) > 1:
        return "Give the servos their ids, one at a time, with 'so101 setup-motors'."
    return f"Give that servo its id with 'so101 setup-motors --joint {JOINTS[joints[0]]}'."


def _duplicate(servos: list[Presence], missing: list[int]) -> Finding | None:
    shared = [str(servo.id) for servo in servos if servo.shared]
    if not shared:
        return None
    evidence = (
        f"Replies from id {', '.join(shared)} are garbled, as when servos talk at once, and "
        f"nothing comes from {_names(missing)}."
    )
    return finding("duplicate_id", missing[0], evidence, _renumber(missing))


def _misaddressed(exam: Examination, missing: list[int], others: list[Address]) -> Finding | None:
    rate = exam.config.arm.baud_rate
    # One that was missed in the roll call and answers now is for the link check.
    others = [s for s in others if s.baud_rate != rate or s.id not in SERVO_IDS]
    if not others:
        return None
    found = ", ".join(f"id {other.id} at {other.baud_rate} baud" for other in others)
    evidence = f"At {rate} baud nothing comes from {_names(missing)}, but there is: {found}."
    own = [i for i in missing if SERVO_IDS[i] in (other.id for other in others)]
    joints = (own + [i for i in missing if i not in own])[: len(others)]
    code: Cause = "wrong_baud" if own or others[0].baud_rate != rate else "wrong_id"
    next_step = _renumber(joints)
    if len(own) == len(JOINTS) and len({other.baud_rate for other in others}) == 1:
        next_step = f"Set arm.baud_rate to {others[0].baud_rate}, or run 'so101 setup-motors'."
    elif code == "wrong_baud":
        next_step += " That sets its baud rate too."
    return finding(code, joints[0], evidence, next_step)


def _silent(exam: Examination, servos: list[Presence], missing: list[int], gap: str) -> Finding:
    first, name = missing[0], JOINTS[missing[0]]
    elsewhere = "another id at the rates that were tried" if gap else "any other id or baud rate"
    evidence = f"Nothing comes from {_names(missing)}, nor under {elsewhere}.{gap}"
    # At the wrong voltage, they all blink.
    alarmed = any(s.telemetry.status & sts.Alarm.VOLTAGE for s in servos if s.telemetry)
    may_have_locked_up = len(missing) < len(JOINTS) and not alarmed
    if may_have_locked_up and exam.ask("blinking", f"Is the {name} servo's light blinking?", first):
        return _locked_up(first, f"{evidence} The {name} servo blinks.")
    if len(missing) == len(JOINTS) - first:
        return _trace_break(exam, first, evidence)
    evidence += " Servos behind it answer, so the cables are whole."
    if exam.operator is not None and exam.operator.do(connect_alone(first)):
        if _answers(exam, first):
            return _locked_up(first, f"{evidence} It answers since its power was cut.")
        if exam.bus.anyone_there():
            evidence += " Alone on the controller, it answers under another id."
            return finding("duplicate_id", first, evidence, _renumber([first]))
        return replace_servo(first, f"{evidence} It is silent alone on the controller too.")
    next_step = (
        f"{_POWER_OFF} Switch it on again: a servo that blinks after an overload needs that. If "
        f"{name} stays silent, also alone on the controller, replace it."
    )
    return finding("dead_servo", first, evidence, next_step)


def _locked_up(joint: int, evidence: str) -> Finding:
    next_step = (
        f"Its overload protection has latched. {_POWER_OFF} Clear what {JOINTS[joint]} pushed "
        "against, connect all the servos, and switch the power on."
    )
    return finding("overload", joint, evidence, next_step)


def _trace_break(exam: Examination, joint: int, evidence: str) -> Finding:
    """Guide what only hands can do, and scan again after each."""
    cable, again = cable_into(joint), "Run 'so101 doctor' again, for the rest of the arm."
    alone = connect_alone(joint)
    code: Cause = "chain_break" if joint else "no_reply"
    where = joint or None
    errands = [
        ("reseat_cable", f"Reseat {cable} at both ends.", f"It was loose: {cable}."),
        ("swap_cable", f"Swap {cable} for one that is known to work.", f"It is broken: {cable}."),
    ]
    steps = [
        (OperatorRequest(topic, f"{_POWER_OFF} {text} Switch the power on.", joint), cause)
        for topic, text, cause in errands
    ]
    if joint == 0:
        steps.insert(0, (OperatorRequest("check_power", _CHECK_POWER), "The servos had no power."))
    else:
        evidence += f" The chain ends at {cable}; a dead {JOINTS[joint]} servo looks the same."
    for request, cause in [*steps, (alone, "")]:
        if exam.operator is None or not exam.operator.do(request):
            return finding(code, where, evidence, f"{request.text} Then run 'so101 doctor' again.")
        if _answers(exam, joint):
            if request is not alone:
                return finding(code, where, f"{evidence} Now it answers. {cause}", again)
            culprit = (
                f"the {JOINTS[joint - 1]} servo's outgoing socket" if joint else "another servo"
            )
            next_step = f"The fault is in {culprit}. Look for a bent pin; connect the chain again."
            return finding(
                code, where, f"{evidence} Alone on the controller, it answers.", next_step
            )
    evidence += " It is silent with another cable, and alone on the controller."
    if joint:
        return replace_servo(joint, evidence)
    next_step = (
        "Try another servo alone. If that is silent too, replace the supply or the controller."
    )
    return finding("no_reply", None, evidence, next_step)


def _answers(exam: Examination, joint: int) -> bool:
    exam.clock.sleep(sts.START_TIME)
    return roll_call(exam.bus, QUICK_ROUNDS)[joint].answered > 0
