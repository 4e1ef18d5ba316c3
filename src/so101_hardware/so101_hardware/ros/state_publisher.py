"""The part of the servo_driver node that publishes the joints, the servos and the alignment."""

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from so101_core.alignment import Alignment
from so101_core.joints import JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import Driver
from so101_hardware.ros.cycle_message import CYCLE_TOPIC, cycle_msg
from so101_interfaces.msg import ServoCycle, ServoState, ServoStates
from so101_ros import convert
from so101_ros.alignment import ALIGNMENT_TOPIC, LATCHED, REPEAT_PERIOD
from so101_ros.runtime import So101Node

_CYCLES_PER_HEALTH = 4


class States:
    def __init__(self, node: So101Node, driver: Driver) -> None:
        self._driver, self._cycle = driver, 0
        self._joint_states = node.create_publisher(JointState, "joint_states", 10)
        self._servo_states = node.create_publisher(ServoStates, "servo_states", 10)
        self._alignments = node.create_publisher(String, ALIGNMENT_TOPIC, LATCHED)
        self._announced: Alignment | None = None
        self._when = 0.0
        self._cycles = node.create_publisher(ServoCycle, CYCLE_TOPIC, 100)
        driver.on_cycle = self._publish_cycle

    def _publish_cycle(self) -> None:
        if self._cycles.get_subscription_count():
            self._cycles.publish(cycle_msg(self._driver.cycle()))

    def publish(self, now: float, mover: str) -> None:
        """A silent servo is left out of joint_states, rather than reported where it last was."""
        driver, header = self._driver, convert.header(now)
        if driver.alignment is not self._announced or abs(now - self._when) >= REPEAT_PERIOD:
            self._announced, self._when = driver.alignment, now
            self._alignments.publish(String(data=driver.alignment.model_dump_json()))
        servos, sign = driver.monitor.servos, driver.map.sign.tolist()
        if live := [index for index, servo in enumerate(servos) if not servo.silent(now)]:
            speeds = (sign[i] * servos[i].telemetry.velocity * sts.TICK for i in live)
            self._joint_states.publish(
                JointState(
                    header=header,
                    name=[JOINTS[index] for index in live],
                    position=convert.doubles(driver.joints()[live]),
                    velocity=convert.doubles(speeds),
                )
            )
        self._cycle += 1
        if self._cycle % _CYCLES_PER_HEALTH:
            return
        states = [
            ServoState(
                name=servo.name,
                id=servo.id,
                responding=not servo.silent(now),
                load=direction * servo.telemetry.load,
                current=servo.telemetry.current,
                voltage=servo.telemetry.voltage,
                temperature=servo.telemetry.temperature,
                tracking_error=error,
                alarms=sts.alarm_names(servo.telemetry.status),
                link_errors=servo.link_errors % 2**32,
            )
            for servo, direction, error in zip(
                servos, sign, driver.tracking_errors().tolist(), strict=True
            )
        ]
        fault, identity = str(driver.fault or ""), driver.calibration.identity
        self._servo_states.publish(
            ServoStates(
                header=header,
                servos=states,
                mover=mover,
                fault=fault,
                calibration=identity,
                limit=str(driver.limit),
            )
        )
