"""The part of the pick_place node that puts the last pick and the alignment on /diagnostics."""

from typing import TYPE_CHECKING, Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from so101_pick_place.recovery.setbacks import first_class
from so101_ros import convert
from so101_ros.alignment import AlignmentFeed
from so101_ros.runtime import So101Node

if TYPE_CHECKING:
    from so101_pick_place.recovery.attempts import Attempts

_PERIOD = 1.0  # s, as is usual on /diagnostics


class PickStatus:
    def __init__(self, node: So101Node, alignment: AlignmentFeed) -> None:
        self._node, self._alignment = node, alignment
        self._last = self._status("last pick", DiagnosticStatus.OK, "None yet.")
        self._advice = ""
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.time.every_idle(_PERIOD, self._publish)

    def record(self, task: "Attempts[Any]", failure: Exception | None) -> None:
        """May be called from the job's thread."""
        level, message = DiagnosticStatus.OK, "Placed."
        if task.setbacks:
            first = task.setbacks[0]
            level, message = DiagnosticStatus.WARN, f"Placed after this: {first.evidence}"
        if failure is not None:
            level, message = DiagnosticStatus.ERROR, str(failure)
        values = {"failure_class": first_class(task.setbacks), "attempts": str(task.attempts)}
        self._last = self._status("last pick", level, message, **values)
        if task.alignment_holds is not None:
            self._advice = task.advice

    def _publish(self) -> None:
        alignment = self._alignment.latest
        level, message = DiagnosticStatus.OK, "Aligned."
        if self._advice or not alignment.fitted:
            level, message = (
                DiagnosticStatus.WARN,
                self._advice or "Not aligned. Run 'so101 align'.",
            )
        statuses = [
            self._last,
            self._status("alignment", level, message, created=alignment.created),
        ]
        header = convert.header(self._node.time.now())
        self._publisher.publish(DiagnosticArray(header=header, status=statuses))

    def _status(self, name: str, level: bytes, message: str, **values: str) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=level,
            name=f"{self._node.get_fully_qualified_name().lstrip('/')}: {name}",
            message=message,
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
