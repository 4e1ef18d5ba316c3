"""Takes the sole right to move the arm from the driver, and keeps it alive."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from so101_core.errors import So101Error, error_for
from so101_core.job import JobClock
from so101_interfaces.srv import ClaimArm
from so101_ros import convert
from so101_ros.calls import Service
from so101_ros.runtime import So101Node

CLAIM_SERVICE = "claim_arm"
DRIVER = "servo_driver"
STOPPED_TOPIC = "stopped"
RENEW_PERIOD = 0.2  # s; a tenth of the lease, and the longest that a stop takes to reach a job


class Claims:
    def __init__(self, node: So101Node) -> None:
        self._node = node
        self._service = Service(node, ClaimArm, CLAIM_SERVICE, DRIVER)
        self._held: tuple[str, JobClock] | None = None
        self._timer: Any = None
        node.activity.follow(self._switch)

    @contextmanager
    def held(self, job: JobClock, borrow_port: bool = False) -> Iterator[str]:
        """Yields the token. A stop, or a fault on the bus, interrupts the job."""
        # These two calls sleep on the node's clock, since a cancel must not lose the token.
        operation = ClaimArm.Request.BORROW_PORT if borrow_port else ClaimArm.Request.TAKE
        reply = self._call(operation)
        convert.raise_unless_success(reply.outcome)
        self._held = reply.token, job
        try:
            yield reply.token
        finally:
            self._held = None
            if not self._node.ending.is_set():
                with suppress(So101Error):
                    self._call(ClaimArm.Request.RELEASE, reply.token)

    def ask(self, operation: int, token: str) -> bool:
        """PARK or WAKE. Returns whether the arm is parked."""
        reply = self._call(operation, token)
        convert.raise_unless_success(reply.outcome)
        return bool(reply.parked)

    def _switch(self, active: bool) -> None:
        if active:
            self._timer = self._node.create_timer(RENEW_PERIOD, self._renew)
        else:
            self._node.destroy_timer(self._timer)

    def _call(self, operation: int, token: str = "") -> Any:
        request = ClaimArm.Request(operation=operation, mover=self._node.get_name(), token=token)
        return self._service.call(self._node.time, request)

    def _renew(self) -> None:
        if (held := self._held) is None:
            return

        def answered(reply: Any) -> None:
            outcome = reply.outcome
            if outcome.code:
                held[1].interrupt(error_for(outcome.code, outcome.message, outcome.remedy))

        request = ClaimArm.Request(operation=ClaimArm.Request.RENEW, token=held[0])
        self._service.send(request, answered)
