"""The servo_driver node: the driver's loop, and who may command it."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from std_msgs.msg import Empty
from std_srvs.srv import SetBool, Trigger

from so101_core.config import load_config
from so101_core.errors import (
    STOPPED,
    BadInputError,
    BusLostError,
    CancelledError,
    NodeLostError,
    So101Error,
    StoppedError,
)
from so101_core.job import wait_for
from so101_core.moves import way_home
from so101_hardware.bus.link import SerialLink
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.follower_check import FLAG, FollowerCheck
from so101_hardware.calibration.identify import expectation_from
from so101_hardware.driver import softness, stop_line
from so101_hardware.driver.driver import PERIOD, Driver
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.ownership import LEASE, Ownership
from so101_hardware.ros.controllers import Controllers
from so101_hardware.ros.ros2_control import BeneathRos2Control
from so101_hardware.ros.state_publisher import States
from so101_interfaces.srv import ClaimArm
from so101_ros import convert
from so101_ros.claims import CLAIM_SERVICE, STOPPED_TOPIC
from so101_ros.graph_lock import lock_graph
from so101_ros.readiness import TAG_READERS
from so101_ros.runtime import So101Node, run_node

_COMING_TO_REST = 0.3  # s in which a halted arm stops, so that parking is planned from where it is
_PORT_POLL = 0.05  # s; bounds how long after the twin's port has appeared it is opened


class DriverNode(So101Node):
    keeps_time = True

    def __init__(self, **options: Any) -> None:
        super().__init__("servo_driver", **options)
        port = self.setting("port", "")
        if not port:
            raise BadInputError("servo_driver needs the parameter 'port', such as /dev/ttyACM0.")
        self.setting(TAG_READERS, ",".join(self.config.cameras.tag_readers))
        self._lock = lock_graph("driver", self.get_namespace(), self.context.get_domain_id())
        self._driver = self._connect(port, self.setting("wait_for_port", 0.0))
        self._ownership = Ownership()
        self._rest: tuple[str, Motion] | None = None
        """The claim under which the arm was parked, and that parking."""
        self._reported: type[So101Error] | None = None
        self._states = States(self, self._driver)
        own_controller = self.setting("control", "so101") != "ros2_control"
        self._controllers = Controllers(self, self._driver, self._admit, own_controller)
        self._upstream = (
            None
            if own_controller
            else BeneathRos2Control(self, self._driver, self._ownership, self._admit)
        )
        self.create_service(ClaimArm, CLAIM_SERVICE, self._claim)
        self._stopped = self.create_publisher(Empty, STOPPED_TOPIC, 1)
        self.create_service(Trigger, "stop", self._stop)
        self.create_service(Trigger, "home", self._home, callback_group=ReentrantCallbackGroup())
        modes = {"soft": softness.spring, "guide": softness.guiding}
        for name, mode in modes.items():
            self.create_service(SetBool, name, partial(self._soften, mode(self.config.arm)))
        self._stop_ticking = self.time.every(PERIOD, self._tick)
        self._resources = ExitStack()
        self._resources.enter_context(stop_line.listening(port, lambda: self.run(self._stop_all)))
        self.get_logger().info(
            f"The arm is on {port}, at {self._driver.monitor.volts():.1f} V, with calibration "
            f"{self._driver.calibration.identity}."
        )

    def _connect(self, port: str, patience: float) -> Driver:
        """Waits this many seconds for the port to appear and the servos to answer."""
        names = self.setting("calibration", ""), self.setting("fits", "")
        expectation = expectation_from(*(Path(name) if name else None for name in names))
        confirmed, twin = self.setting("follower", False), self.setting("twin", False)
        if not twin:
            flag = f"{FLAG} (or follower:=true to ros2 launch)"
            check = FollowerCheck(self.get_logger().warning, confirmed=confirmed, flag=flag)
            expectation = replace(expectation, vet=check, whole_config=self.config != load_config())
        model, deadline = self.config.arm.nominal, time.monotonic() + patience
        while not Path(port).exists() and time.monotonic() < deadline:
            time.sleep(_PORT_POLL)
        bus = ServoBus(SerialLink(port, self.config.arm.baud_rate))
        while True:
            try:
                return Driver(bus, model, self.config, self.time.now(), expectation)
            except BusLostError:
                if time.monotonic() >= deadline:
                    raise

    def finish(self) -> None:
        try:
            self.get_logger().info("Parking the arm.")
            self.run(self._end_all_claims)
            wait_for(self.time, lambda: not self._driver.lent or None, 2 * LEASE)
            self.time.sleep(_COMING_TO_REST)
            parking: Motion = self.run(self._driver.park)
            while not parking.done:
                self.time.sleep(PERIOD)
            if parking.error is not None:
                raise parking.error
            self.get_logger().info("The arm is parked, and its torque is off.")
        except So101Error as error:
            self.failure = self.failure or type(error)(
                f"The arm could not be parked, so its torque stays on. {error}",
                "Hold the arm before you cut its power.",
            )
        finally:
            self.run(self._stop_ticking)
            self.run(self._driver.close)
            self._resources.close()
            self._lock.close()

    def _end_all_claims(self) -> None:
        self._end_claim(_shutting_down())
        self._driver.halt(_shutting_down())
        self._driver.stiffen()

    def _tick(self) -> None:
        now, driver = self.time.now(), self._driver
        if name := self._ownership.lapsed(now):
            self._report(NodeLostError(f"{name} stopped answering. The arm holds its pose."))
        if not self._ownership.client:
            driver.take_port_back()
        backing_off = driver.arm.backing_off
        driver.tick(now)
        if backing_off and not driver.arm.backing_off:
            self.get_logger().warning(str(driver.arm.motion.error))
        if not self._ownership.client:
            driver.arm.untold_collision()  # It is not the next client's.
        if driver.fault is not None and type(driver.fault) is not self._reported:
            self._report(driver.fault)
        elif driver.fault is None and self._reported is not None:
            self.get_logger().info("The fault is gone, and the arm holds its pose.")
        self._reported = None if driver.fault is None else type(driver.fault)
        if not driver.lent:
            self._states.publish(now, self._ownership.client)
        self._controllers.update(now)

    def _report(self, error: So101Error) -> None:
        self._driver.halt(error)
        self.get_logger().error(str(error))

    def _admit(self, token: str) -> None:
        if self.ending.is_set():
            raise _shutting_down()
        self._ownership.admit(token, self.time.now())

    def _take(self, name: str, borrow_port: bool = False) -> str:
        if self.ending.is_set():
            raise _shutting_down()
        if not borrow_port and not self._ownership.client:
            self._driver.wake()
            self._driver.check()
            self._driver.arm.refuse_if_guided()
        token = self._ownership.take(
            name, self.time.now(), self._driver.moving or self._driver.parking
        )
        if borrow_port:
            self._driver.lend_port()
        return token

    def _claim(self, request: ClaimArm.Request, response: ClaimArm.Response) -> ClaimArm.Response:
        def serve() -> None:
            if request.operation in (request.TAKE, request.BORROW_PORT):
                if request.operation == request.TAKE and self._upstream is not None:
                    self._upstream.check()
                response.token = self._take(request.mover, request.operation != request.TAKE)
            elif request.operation == request.RENEW:
                self._renew(request.token)
            elif request.operation == request.PARK:
                response.parked = self._park(request.token)
            elif request.operation == request.WAKE:
                self._ownership.renew(request.token, self.time.now())
                self._driver.wake()
                self._driver.check()
                self._rest = None
            elif request.operation == request.RELEASE:
                self._release(request.token)
            else:
                raise BadInputError("The operation must be one of ClaimArm's constants.")

        response.outcome = convert.outcome_msg(_attempt(serve))
        return response

    def _renew(self, token: str) -> None:
        self._ownership.renew(token, self.time.now())
        resting = self._rest is not None and self._rest[0] == token
        if self._driver.lent or (resting and not isinstance(self._driver.fault, BusLostError)):
            return
        self._driver.check()
        if self._upstream is not None:
            self._upstream.check()
        ready = self._upstream is None or self._upstream.in_step
        if ready and (collision := self._driver.arm.untold_collision()):
            raise collision

    def _park(self, token: str) -> bool:
        """The first request begins it, and the others ask whether it is done."""
        self._ownership.renew(token, self.time.now())
        if self._rest is None or self._rest[0] != token:
            self._rest = token, self._driver.park()
        if (parking := self._rest[1]).error is not None:
            self._rest = None
            raise parking.error
        return parking.done

    def _stop_all(self) -> None:
        reason = StoppedError(STOPPED)
        self._end_claim(reason)
        self._driver.stop(reason)
        self._stopped.publish(Empty())

    def _end_claim(self, reason: So101Error) -> None:
        """A borrower is told at its next renewal, and keeps the port until it has closed it."""
        if self._driver.lent:
            self._ownership.revoke(reason)
        else:
            self._ownership.stop(self.time.now())

    def _release(self, token: str) -> None:
        if not self._ownership.release(token):
            return
        self._driver.halt(CancelledError("The client gave the arm back."))
        if self._driver.lent:  # At once, so that the next claim finds the new alignment.
            self._driver.take_port_back()
            self._driver.tick(now := self.time.now())
            self._states.announce(now)

    def _stop(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._stop_all()
        response.success, response.message = True, "The arm holds its pose."
        return response

    def _soften(
        self, mode: softness.Softness, request: SetBool.Request, response: SetBool.Response
    ) -> SetBool.Response:
        def switch() -> None:
            if self.ending.is_set():
                raise _shutting_down()
            moving = request.data and self._driver.moving
            self._ownership.release(self._ownership.take("soft", self.time.now(), moving))
            if request.data:
                self._driver.soften(mode)
            else:
                self._driver.stiffen()

        if error := _attempt(switch):
            response.message = convert.error_string(error)
        else:
            response.success = True
            response.message = "The arm is soft." if request.data else "The arm holds its pose."
        return response

    async def _home(
        self, _request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        token, paths = "", self._driver.paths
        try:
            token = self._take("home")
            way = way_home(paths, self._driver.joints())
            motion = self._driver.follow(way, awaited=True)
            await self._controllers.ended(motion, lambda: _attempt(lambda: self._admit(token)))
            error = motion.error
        except So101Error as refusal:
            error = refusal
        self._ownership.release(token)
        response.success = error is None
        response.message = "The arm is home." if error is None else convert.error_string(error)
        return response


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
