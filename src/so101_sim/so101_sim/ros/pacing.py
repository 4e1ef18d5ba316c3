"""Decides when simulated time may move on: when the driver and every node have kept up."""

import time

from so101_sim.servos.wire import VirtualBus

TICK = 0.01

_LEAD = 0.045
# Wall seconds of silence after which a node, or the driver on the wire, is no longer waited for.
_NODE_GONE, _DRIVER_GONE = 3.0, 0.3


class Pacer:
    def __init__(self, bus: VirtualBus) -> None:
        self._bus = bus
        self._nodes: dict[str, float] = {}
        self._ticked = time.monotonic()
        self._counted = self._counts()
        self._awaited: set[str] = set()
        self.waits_for_nodes = True

    def acknowledge(self, node: str, reached: float) -> None:
        """May be called from any thread."""
        self._nodes[node] = reached

    def _counts(self) -> dict[str, int]:
        return {"reads": self._bus.sync_reads, "writes": self._bus.sync_writes}

    def may_tick(self, now: float) -> bool:
        waited = time.monotonic() - self._ticked
        counts = self._counts()
        active = {kind for kind, count in counts.items() if count != self._counted[kind]}
        # The driver is waited for until it has done what it did in the last tick.
        if waited < TICK or (self._awaited - active and waited < _DRIVER_GONE):
            return False
        late = [node for node, reached in list(self._nodes.items()) if now + TICK - reached > _LEAD]
        if late and self.waits_for_nodes and waited < _NODE_GONE:
            return False
        for node in late:
            del self._nodes[node]
        self._awaited, self._counted = active, counts
        self._ticked = max(self._ticked + TICK, time.monotonic() - TICK / 2)
        return True
