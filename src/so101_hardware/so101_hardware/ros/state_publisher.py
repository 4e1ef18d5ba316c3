"""The part of the servo_driver node that publishes joints, frames, servos and alignment."""

import math

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from so101_core.joints import JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.driver import Driver
from so101_hardware.ros.cycle_message import CYCLE_TOPIC, cycle_msg
from so101_hardware.ros.link_frames import LinkFrames
from so101_interfaces.msg import ServoCycle, ServoState, ServoStates
from so101_ros import convert
from so101_ros.alignment import ALIGNMENT_TOPIC, LATCHED, REPEAT_PERIOD
from so101_ros.runtime import So101Node

_CYCLES_PER_HEALTH = 4  # 25 Hz; servo_states is the largest message, and changes slowly
_CYCLES_PER_FRAMES = 2  # 50 Hz; faster than the wrist camera, whose pictures are placed by TF


class States:
    """A client that has borrowed the port may publish its own driver's, until it calls `close`."""

    def __init__(self, node: So101Node, driver: Driver) -> None:
        self._node, self._driver, self._cycle = node, driver, 0
        self._joint_states = node.create_publisher(JointState, "joint_states", 10)
        self._servo_states = node.create_publisher(ServoStates, "servo_states", 10)
        self._alignments = node.create_publisher(String, ALIGNMENT_TOPIC, LATCHED)
        self._workcell, self._announced = driver.workcell, -math.inf
        self._frames = LinkFrames(node, driver.workcell.model, node.time.now())
        self._cycles = node.create_publisher(ServoCycle, CYCLE_TOPIC, 100)
        driver.on_cycle = self._publish_cycle

    def close(self) -> None:
        """Withdraws what is latched too. Call it once the driver no longer ticks."""
        self._driver.on_cycle = lambda: None
        own = self._joint_states, self._servo_states, self._alignments, self._cycles
        for publisher in (*own, *self._frames.publishers):
            self._node.destroy_publisher(publisher)

    def _publish_cycle(self) -> None:
        if self._cycles.get_subscription_count():
            self._cycles.publish(cycle_msg(self._driver.cycle()))

    def announce(self, now: float) -> None:
        """Publishes the alignment and the fixed frames, if they are new or due."""
        if (workcell := self._driver.workcell) is not self._workcell:
            self._workcell, self._announced = workcell, -math.inf
            self._frames.use(workcell.model, now)
        if abs(now - self._announced) >= REPEAT_PERIOD:
            self._announced = now
            self._alignments.publish(String(data=workcell.alignment.model_dump_json()))

    def publish(self, now: float, client: str) -> None:
        """A silent servo is left out of joint_states, rather than reported where it last was."""
        self.announce(now)
        self._cycle += 1
        driver, header = self._driver, convert.header(now)
        servos, sign = driver.monitor.servos, driver.map.sign.tolist()
        if live := [index for index, servo in enumerate(servos) if not servo.silent(now)]:
            joints = driver.joints()
            if self._joint_states.get_subscription_count():
                speeds = (sign[i] * servos[i].telemetry.velocity * sts.TICK for i in live)
                self._joint_states.publish(
                    JointState(
                        header=header,
                        name=[JOINTS[index] for index in live],
                        position=convert.doubles(joints[live]),
                        velocity=convert.doubles(speeds),
                    )
                )
            if self._cycle % _CYCLES_PER_FRAMES:  # not in the cycles that servo_states takes
                self._frames.publish(now, joints, live)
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
                mover=client,
                fault=fault,
                calibration=identity,
                limit=str(driver.limit),
            )
        )
