"""Decides when simulated time may move on: when the driver and every node have kept up."""

import time

from so101_sim.servos.wire import VirtualBus

TICK = 0.01  # s; the driver's period

_LEAD = 0.045  # s; a node reports every second tick, and its report takes a tick or two to come
_NODE_GONE = 3.0  # wall s after which a node that is behind is no longer waited for
_DRIVER_GONE = 0.3  # wall s after which a program that has fallen silent on the wire is not either
_POLL = 0.001  # wall s; bounds how much later than it could an overdue tick comes
_PROMPTING = 0.02  # wall s between repeats of the time for a late node, which answers each
_HEARTBEAT = 0.5  # wall s between repeats otherwise; a node takes 10 s of silence for the end


class Pacer:
    def __init__(self, bus: VirtualBus) -> None:
        self._bus = bus
        self._nodes: dict[str, float] = {}
        self._ticked = self._published = time.monotonic()
        self._counted = self._counts()
        self._awaited: set[str] = set()
        self._node_is_late = False
        self.waits_for_nodes = True

    def acknowledge(self, node: str, reached: float) -> None:
        self._nodes[node] = reached

    def pause(self) -> float:
        """Wall seconds before it is worth asking again, unless something comes on the wire."""
        return max(_POLL, self._ticked + TICK - time.monotonic())

    def may_tick(self, now: float) -> bool:
        waited = time.monotonic() - self._ticked
        if waited < TICK:
            return False
        counts = self._counts()
        active = {kind for kind, count in counts.items() if count != self._counted[kind]}
        # The driver is waited for until it has done what it did in the last tick.
        if self._awaited - active and waited < _DRIVER_GONE:
            return False
        late = [node for node, reached in self._nodes.items() if now + TICK - reached > _LEAD]
        self._node_is_late = bool(late) and self.waits_for_nodes and waited < _NODE_GONE
        if self._node_is_late:
            return False
        for node in late:
            del self._nodes[node]
        self._awaited, self._counted, self._published = active, counts, time.monotonic()
        self._ticked = max(self._ticked + TICK, self._published - TICK / 2)
        return True

    def must_repeat(self) -> bool:
        """Whether to publish the time again, for a node that has just woken or caught up."""
        if time.monotonic() - self._published < (_PROMPTING if self._node_is_late else _HEARTBEAT):
            return False
        self._published = time.monotonic()
        return True

    def _counts(self) -> dict[str, int]:
        return {"reads": self._bus.sync_reads, "writes": self._bus.sync_writes}
