"""What the servos say of themselves: supply, heat, alarms and torque."""

from so101_core.joints import JOINTS
from so101_diagnostics.doctor.examination import Examination, Finding, finding, replace_servo
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.replies import ServoTelemetry
from so101_hardware.bus.scan import QUICK_ROUNDS, roll_call
from so101_hardware.calibration.joint_map import SERVO_IDS
from so101_hardware.driver.monitor import COOLING

LOW_VOLTAGE = 4.5
"""Volts. The standard kit's supply gives 5 V."""

_WEAKEST_LIMIT = 50  # tenths of a percent of duty; with less, a servo is as good as switched off
_CLEARLY_DRIVEN = 0.15  # share of the full duty at which a whole motor draws a readable current


def check_voltage(exam: Examination) -> list[Finding]:
    # The wrong voltage also damages replies, so this takes whichever come.
    readings = [servo.telemetry for servo in roll_call(exam.bus, QUICK_ROUNDS) if servo.telemetry]
    for reading in readings:
        evidence = f"The servos get {reading.voltage:.1f} V"
        if reading.voltage < LOW_VOLTAGE:
            next_step = "Use the arm's own supply, 5 V and 4 A or more, and check its plug."
            return [finding("voltage", None, f"{evidence}, and need {LOW_VOLTAGE}.", next_step)]
        if reading.status & sts.Alarm.VOLTAGE:
            next_step = (
                "Switch the power off now, and compare the supply with the servos' label. 7.4 V "
                "servos, as in the standard kit and every leader arm, must not get 12 V."
            )
            return [finding("voltage", None, f"{evidence}, and raise their alarm.", next_step)]
    return []


def check_alarms(exam: Examination) -> list[Finding]:
    findings, limit = [], exam.config.arm.rest_temperature
    # Two readings must agree: real servos report a wrong temperature now and then.
    pairs = zip(*(exam.bus.readings(SERVO_IDS).values() for _ in range(2)), strict=True)
    for joint, (first, reading) in enumerate(pairs):
        name, status = JOINTS[joint], first.status & reading.status
        if status & sts.Alarm.TEMPERATURE or min(first.temperature, reading.temperature) >= limit:
            next_step = (
                f"Let it cool to {limit - COOLING:.0f} C with its torque off. A servo gets this "
                "hot by pushing against something, as a gripper does that is told to close fully."
            )
            evidence = f"{name} is at {reading.temperature:.0f} C."
            findings.append(finding("overheat", joint, evidence, next_step))
        elif status & sts.Alarm.OVERLOAD and _motor_is_dead(exam, joint, reading):
            evidence = f"{name} has tripped its overload alarm, yet its motor draws no current."
            findings.append(replace_servo(joint, evidence))
        elif status & (sts.Alarm.OVERLOAD | sts.Alarm.CURRENT):
            alarms = " and ".join(sts.alarm_names(status))
            evidence = f"{name} answers, with its {alarms} alarm, at {abs(reading.load):.0%} load."
            next_step = (
                "Clear what it pushes against, then run 'so101 home', which backs it off. If it "
                "still blinks, support the arm and switch its power off and on."
            )
            findings.append(finding("overload", joint, evidence, next_step))
        elif status & sts.Alarm.SENSOR:
            findings.append(replace_servo(joint, f"{name} cannot read its angle sensor."))
    return findings


def _motor_is_dead(exam: Examination, joint: int, reading: ServoTelemetry) -> bool:
    servo = SERVO_IDS[joint]
    measures = not exam.bus.read(sts.PHASE, [servo])[servo] & sts.NO_CURRENT_PHASE_BIT
    driven = abs(reading.load) > _CLEARLY_DRIVEN
    return (
        measures
        and driven
        and not sts.draws_current(reading.load, reading.voltage, reading.current)
    )


def check_torque(exam: Examination) -> list[Finding]:
    """An arm with the torque off in every servo has no fault."""
    enabled, limits, gains = (
        list(exam.bus.read(register, SERVO_IDS).values())
        for register in (sts.TORQUE_ENABLE, sts.TORQUE_LIMIT, sts.P_GAIN)
    )
    findings = []
    for joint, name in enumerate(JOINTS):
        if enabled[joint] != 1 and 1 in enabled:
            evidence = f"{name}'s torque is off, while {enabled.count(1)} other servos hold."
        elif limits[joint] < _WEAKEST_LIMIT or not gains[joint]:
            evidence = (
                f"{name}'s torque limit is {limits[joint] / 10:.0f} %, its gain {gains[joint]}."
            )
        else:
            continue
        findings.append(finding("torque_off", joint, evidence, "Run 'so101 home' to restore it."))
    return findings
