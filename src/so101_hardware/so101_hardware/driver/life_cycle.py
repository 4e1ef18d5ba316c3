"""Decides when the torque is on and the control loop runs. state.py lists the transitions."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from so101_core.config import Config
from so101_core.errors import BusLostError, BusyError, ServoFaultError, So101Error
from so101_core.history import JointHistory
from so101_core.kinematics import ArmModel
from so101_core.processor import load_scipy
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation, identify
from so101_hardware.calibration.joint_map import Calibration, read_calibration
from so101_hardware.calibration.roll_seam import require_roll_within_travel
from so101_hardware.driver import parking
from so101_hardware.driver.calibrated_arm import CalibratedArm
from so101_hardware.driver.control_loop import ControlLoop
from so101_hardware.driver.monitor import Monitor
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.power import Power, is_torque_off
from so101_hardware.driver.state import DriverEvent, DriverState

_RETRY_PERIOD = 0.5  # s between tries to engage; each reads many registers, and so delays its cycle


class UnparkedError(ServoFaultError):
    """A kind of its own, so that it is reported after the heat that led to it."""


class LifeCycle:
    """Its caller holds `lock`, except around `park`."""

    def __init__(
        self, bus: ServoBus, model: ArmModel, config: Config, now: float, expectation: Expectation
    ) -> None:
        load_scipy()
        self._bus, self._model, self._config, self._expectation = bus, model, config, expectation
        self.lock = threading.RLock()
        self.now = self._retry_at = now
        self.state = DriverState.DISCONNECTED
        self._parking: parking.Parking | None = None
        """The progress of the state's parking."""
        self.power = Power(bus, config.arm.p_gain)
        self.history = JointHistory()
        self.monitor = Monitor(bus, now, config.arm.rest_temperature)
        self.fault = self.monitor.fault(now)
        present = [servo.id for servo in self.monitor.servos if not servo.silent(now)]
        self.loop = self._loop_for(expectation.in_use(read_calibration(bus, present)))
        """Made anew each time that the torque is switched on."""
        if not isinstance(self.fault, BusLostError):
            if self.monitor.hot is not None and is_torque_off(bus):
                self._on(DriverEvent.TORQUE_OFF)
            else:
                self._engage()
            self.history.add(now, self.loop.joints())

    def check(self) -> None:
        if self.fault is not None:
            raise self.fault
        if self.state.parked:
            raise BusyError("The arm is parked.", "Raise it with 'so101 home'.")
        if self.state is not DriverState.ACTIVE:
            raise BusyError("The arm is being parked or examined.", "Wait for that to end.")

    def halt(self, reason: So101Error) -> None:
        if not self.state.parking:
            self.loop.end_motions(reason)

    def park(self) -> Motion:
        with self.lock:
            if (begun := self._parking_so_far()) is not None:
                return begun
            self.loop.stiffen()
            paths, start = self.loop.calibrated.workcell.paths, self.loop.joints()
        # Planning takes several cycles, which go on meanwhile and may change the state.
        path = paths.free_move(start, paths.park, parking.PACE)
        with self.lock:
            if (begun := self._parking_so_far()) is not None:
                return begun
            self._parking = parking.Parking(self.loop.arm.follow(path, self.now))
            self._on(DriverEvent.PARK)
            return self._parking.motion

    def wake(self) -> None:
        if self.state is DriverState.PARKED:
            self._on(DriverEvent.WAKE)
            self._try_to_engage()

    def lend_port(self) -> None:
        self.close()
        self._on(DriverEvent.LEND)

    def take_port_back(self) -> None:
        """The borrower may have stored new fits, and may have raised an arm that lay parked."""
        if not self.state.lent:
            return
        self._on(DriverEvent.TAKE_BACK)
        if self.state.parked:
            with suppress(So101Error):  # Waking tries both again, and reports what is wrong.
                self.loop = self._loop_for(self.loop.calibrated.calibration)
                if not is_torque_off(self._bus):
                    self._on(DriverEvent.WAKE)

    def close(self) -> None:
        engaged = self.state.engaged
        self._disengage(BusLostError("The servo driver has given up its port."))
        if engaged:
            with suppress(So101Error):
                self.power.hand_back()
        self._bus.close()

    def tick(self, now: float, dt: float, on_cycle: Callable[[], None]) -> None:
        self.now = now
        if self.state.lent:
            return
        self.monitor.poll(now)
        before, fault = self.fault, self.monitor.fault(now)
        if isinstance(fault, BusLostError):
            self.fault = fault
            self._disengage(fault)
            return
        self.loop.update_correction()
        self.history.add(now, self.loop.joints())
        if self.state.hot and self.monitor.hot is None:
            self._on(DriverEvent.COOLED)
        if self.state is DriverState.DISCONNECTED and not self._try_to_engage():
            return
        self._respond_to(fault, is_new=before is None)
        # A write that fails shows as silence in the readings to come.
        with suppress(BusLostError, ServoFaultError):
            if self.state.engaged and not self._fade():
                self.loop.write_goals(now, dt)
            on_cycle()

    def _on(self, event: DriverEvent) -> None:
        self.state = self.state.after(event)
        if not self.state.parking:
            self._parking = None

    def _respond_to(self, fault: So101Error | None, is_new: bool) -> None:
        """Hold the pose at any fault, and park at heat."""
        if self.state is DriverState.HOLDING_HOT:
            fault = UnparkedError(
                "A servo is hot, and the arm has not been able to park, so its torque is still on.",
                "Hold the arm, and cut its power.",
            )
        self.fault = fault
        if fault is not None and self.state.engaged:
            self.halt(fault)
            self.loop.stiffen()
            if is_new and not self.state.parking:
                self.loop.arm.give_way(self.loop.joints())
        if self.monitor.hot is not None and not self.state.hot:
            self._on(DriverEvent.OVERHEATED)
            with suppress(So101Error):  # The next cycle reports that, as UnparkedError.
                self.park()

    def _loop_for(self, calibration: Calibration) -> ControlLoop:
        calibrated = CalibratedArm(calibration, self._model, self._config, self._expectation)
        return ControlLoop(calibrated, self._bus, self.monitor, self.power)

    def _engage(self) -> None:
        self.loop = self._loop_for(identify(self._bus, self._model, self._expectation))
        arm = self.loop.calibrated
        require_roll_within_travel(arm.map, self._bus, arm.workcell.alignment)
        # From now on no other arm will do, should one appear on this port.
        self._expectation = replace(self._expectation, calibration=arm.calibration)
        self.loop.switch_on()
        self._on(DriverEvent.ENGAGED)

    def _try_to_engage(self) -> bool:
        """The power may have been off, the arm may lie anywhere, and it may be another arm."""
        if self.now >= self._retry_at:
            try:
                self._engage()
            except So101Error as error:
                self.fault, self._retry_at = error, self.now + _RETRY_PERIOD
        return self.state.engaged

    def _disengage(self, reason: So101Error) -> None:
        """Leave the servos that can still be reached with a goal that stands still."""
        self.loop.stop(reason)
        if self.state.engaged and not (self._parking and self._parking.fading):
            with suppress(So101Error):
                self.power.finish_retuning(confirm=False)
                self.loop.write_goals(self.now, 0.0)
        if self._parking is not None:
            self._parking.motion.finish(reason)
        self._on(DriverEvent.DISCONNECTED)

    def _parking_so_far(self) -> Motion | None:
        """None if parking is yet to begin. Raises if it cannot."""
        if self.state.parked:
            return Motion(done=True)
        if not self.state.engaged:
            raise self.fault or BusyError("Another program has the servos' port.")
        return None if self._parking is None else self._parking.motion

    def _fade(self) -> bool:
        """Take parking a step on. Whether the torque is going, so that no goal may be sent."""
        if (plan := self._parking) is None:
            return False
        strength = plan.strength(self.now)
        if strength == 0:
            self.power.switch_off()
            self._on(DriverEvent.TORQUE_OFF)
            plan.motion.finish()
        elif strength is not None:
            self.power.weaken(strength)
        elif plan.motion.done:
            self._on(DriverEvent.PARKING_FAILED)
        return strength is not None
