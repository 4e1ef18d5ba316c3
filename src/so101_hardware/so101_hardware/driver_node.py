"""The servo_driver node: the driver's loop, its state topics, and who may command it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from so101_core.errors import (
    BadInputError,
    BusLostError,
    CancelledError,
    NodeLostError,
    So101Error,
    StoppedError,
)
from so101_core.kinematics import JOINTS, load_model
from so101_core.paths import PathPlanner
from so101_core.ports import Work
from so101_hardware import sts3215 as sts
from so101_hardware.bus import ServoBus
from so101_hardware.controllers_node import Controllers
from so101_hardware.driver import PERIOD, Driver
from so101_hardware.link import SerialLink
from so101_hardware.ownership import Ownership
from so101_hardware.parking import park
from so101_interfaces.msg import ServoState, ServoStates
from so101_interfaces.srv import ClaimArm
from so101_ros import convert
from so101_ros.arm import CLAIM_SERVICE
from so101_ros.runtime import So101Node, run_node


class DriverNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("servo_driver", **options)
        port = self.setting("port", "")
        if not port:
            raise BadInputError("servo_driver needs the parameter 'port', such as /dev/ttyACM0.")
        model = load_model(self.config.arm.model)
        self._paths = PathPlanner(model, self.config)
        self._driver = self._connect(port, self.setting("wait_for_port", 0.0))
        self._ownership = Ownership()
        self._turn = threading.Lock()

        self._joint_states = self.create_publisher(JointState, "joint_states", 10)
        self._servo_states = self.create_publisher(ServoStates, "servo_states", 10)
        self._controllers = Controllers(self, self._driver, self._admit)
        self.create_service(ClaimArm, CLAIM_SERVICE, self._claim)
        self.create_service(Trigger, "stop", self._stop)
        self.create_service(Trigger, "home", self._home, callback_group=ReentrantCallbackGroup())
        self.create_timer(PERIOD, self._tick)
        self.get_logger().info(
            f"Holding the arm on {port}, at {self._driver.monitor.volts():.1f} V."
        )

    def _connect(self, port: str, patience: float) -> Driver:
        """Waits this many seconds for the port to appear and the servos to answer."""
        deadline = time.monotonic() + patience
        while not Path(port).exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        bus = ServoBus(SerialLink(port, self.config.arm.baud_rate))
        while True:
            try:
                return Driver(bus, self._paths.model, self.config, self.time.now())
            except BusLostError:
                if time.monotonic() >= deadline:
                    raise

    def finish(self) -> None:
        self._turn.acquire()
        try:
            self._ownership.stop(self.time.now())
            self._driver.halt(_shutting_down())
            self.get_logger().info("Parking the arm.")
            clock = _TakingTurns(self, self._turn)
            clock.sleep(0.3)
            park(self._driver, clock, self._paths, self.config)
            self.get_logger().info("The arm is parked, and its torque is off.")
        except So101Error as error:
            self.get_logger().warning(
                f"The arm could not be parked, so its torque stays on. {error} "
                "Hold the arm before you cut its power."
            )
        finally:
            self._driver.close()  # the turn is never given back, so no tick follows

    def _tick(self) -> None:
        if not self._turn.acquire(timeout=PERIOD):
            return
        try:
            now, before = self.time.now(), self._driver.fault
            self._driver.tick(now)
            if name := self._ownership.lapsed(now):
                self._report(NodeLostError(f"{name} stopped answering. The arm holds its pose."))
            if self._driver.fault is not None and before is None:
                self._report(self._driver.fault)
            self._publish(now)
            self._controllers.update(now)
        finally:
            self._turn.release()

    def _report(self, error: So101Error) -> None:
        self._driver.halt(error)
        self.get_logger().error(str(error))

    def _publish(self, now: float) -> None:
        header, servos = convert.header(now), self._driver.monitor.servos
        live = [index for index, servo in enumerate(servos) if not servo.silent(now)]
        if live:
            self._joint_states.publish(
                JointState(
                    header=header,
                    name=[JOINTS[index] for index in live],
                    position=convert.doubles(self._driver.joints()[live]),
                    velocity=convert.doubles(servos[i].telemetry.velocity * sts.TICK for i in live),
                )
            )
        if self._servo_states.get_subscription_count():
            states = [
                ServoState(
                    name=servo.name,
                    id=servo.id,
                    responding=not servo.silent(now),
                    load=servo.telemetry.load,
                    current=servo.telemetry.current,
                    voltage=servo.telemetry.voltage,
                    temperature=servo.telemetry.temperature,
                    alarms=sts.alarm_names(servo.telemetry.status),
                    link_errors=servo.link_errors,
                )
                for servo in servos
            ]
            owner = self._ownership.owner
            self._servo_states.publish(ServoStates(header=header, servos=states, owner=owner))

    def _admit(self, token: str) -> None:
        if self.ending.is_set():
            raise _shutting_down()
        self._ownership.admit(token, self.time.now())

    def _take(self, name: str) -> str:
        if self.ending.is_set():
            raise _shutting_down()
        self._driver.check()
        return self._ownership.take(name, self.time.now(), self._driver.moving)

    def _claim(self, request: ClaimArm.Request, response: ClaimArm.Response) -> ClaimArm.Response:
        def serve() -> None:
            if request.operation == request.TAKE:
                response.token = self._take(request.holder)
            elif request.operation == request.RENEW:
                self._driver.check()
                self._ownership.renew(request.holder, self.time.now())
            elif request.operation != request.RELEASE:
                raise BadInputError("The operation must be TAKE (0), RENEW (1) or RELEASE (2).")
            elif self._ownership.release(request.holder):
                self._driver.halt(CancelledError("The mover gave the arm back."))

        response.outcome = convert.outcome_msg(_attempt(serve))
        return response

    def _stop(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._ownership.stop(self.time.now())
        self._driver.halt(StoppedError("The arm was stopped, and holds its pose."))
        response.success, response.message = True, "The arm holds its pose."
        return response

    async def _home(
        self, _request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        token = ""
        try:
            token = self._take("home")
            motion = self._driver.follow(
                self._paths.free_move(self._driver.joints(), self._paths.home)
            )
            await self._controllers.ended(motion, lambda: _attempt(lambda: self._admit(token)))
            error = motion.error
        except So101Error as refusal:
            error = refusal
        self._ownership.release(token)
        response.success = error is None
        response.message = "The arm is home." if error is None else convert.error_string(error)
        return response


class _TakingTurns:
    """The main thread's clock for parking: the timer ticks the driver only while it sleeps."""

    def __init__(self, node: So101Node, turn: threading.Lock) -> None:
        self._clock, self._turn = node.time, turn

    def now(self) -> float:
        return self._clock.now()

    def sleep(self, seconds: float) -> None:
        self._turn.release()
        try:
            self._clock.sleep(seconds)
        finally:
            self._turn.acquire()

    def spent(self, work: Work) -> None:
        self._clock.spent(work)


def _attempt(action: Callable[[], None]) -> So101Error | None:
    try:
        action()
    except So101Error as error:
        return error
    return None


def _shutting_down() -> StoppedError:
    return StoppedError("The servo driver is shutting down, and parks the arm.")


def main() -> None:
    run_node(DriverNode)


if __name__ == "__main__":
    main()
