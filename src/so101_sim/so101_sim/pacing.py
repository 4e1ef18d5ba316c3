"""Decides when simulated time may move on: when the driver and every node have kept up."""

import time

from so101_sim.wire import VirtualBus

TICK = 0.01

_LEAD = 0.045
# Wall seconds of silence after which a node, or the driver on the wire, is no longer waited for.
_NODE_GONE, _DRIVER_GONE = 3.0, 0.3


class Pacer:
    def __init__(self, bus: VirtualBus) -> None:
        self._bus = bus
        self._nodes: dict[str, float] = {}
        self._ticked = time.monotonic()
        self._writes = bus.sync_writes
        self._driver_present = False
        self.waits_for_nodes = True

    def acknowledge(self, node: str, reached: float) -> None:
        """May be called from any thread."""
        self._nodes[node] = reached

    def may_tick(self, now: float) -> bool:
        waited = time.monotonic() - self._ticked
        wrote = self._bus.sync_writes != self._writes
        if waited < TICK or (self._driver_present and not wrote and waited < _DRIVER_GONE):
            return False
        late = [node for node, reached in list(self._nodes.items()) if now + TICK - reached > _LEAD]
        if late and self.waits_for_nodes and waited < _NODE_GONE:
            return False
        for node in late:
            del self._nodes[node]
        self._driver_present, self._writes = wrote, self._bus.sync_writes
        self._ticked = max(self._ticked + TICK, time.monotonic() - TICK / 2)
        return True
