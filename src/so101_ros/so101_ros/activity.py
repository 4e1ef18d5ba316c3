"""Whether a node is at work. An idle one hears nothing that comes often, and so costs little."""

from collections.abc import Callable


class Activity:
    """A node is active from its start until `idle_by_default`. Call from the node's callbacks."""

    def __init__(self) -> None:
        self._always, self._jobs = True, 0
        self._switches: list[Callable[[bool], None]] = []

    @property
    def active(self) -> bool:
        return self._always or self._jobs > 0

    def follow(self, switch: Callable[[bool], None]) -> None:
        """Call this at every change, and now if the node is active."""
        self._switches.append(switch)
        if self.active:
            switch(True)

    def idle_by_default(self) -> None:
        """From now on the node is active only between `begin` and `end`."""
        self._change(False, self._jobs)

    def begin(self) -> None:
        self._change(self._always, self._jobs + 1)

    def end(self) -> None:
        self._change(self._always, self._jobs - 1)

    def _change(self, always: bool, jobs: int) -> None:
        before, self._always, self._jobs = self.active, always, jobs
        if self.active != before:
            for switch in self._switches:
                switch(self.active)
