"""The handle by which a caller learns how its command ended."""

from dataclasses import dataclass

from so101_core.errors import So101Error


@dataclass
class Motion:
    done: bool = False
    error: So101Error | None = None
    stalled: bool = False
    awaited: bool = False
    """Whether someone will read how it ended. Nobody does for a streamed command."""

    def finish(self, error: So101Error | None = None) -> None:
        """The first ending stands."""
        if not self.done:
            self.done, self.error = True, error
