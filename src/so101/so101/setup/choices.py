"""What an owner may tell the guide. It finds out whatever is left open."""

from dataclasses import dataclass
from pathlib import Path

from so101_core.mounts import MountName


@dataclass(frozen=True)
class Choices:
    out: Path | None = None
    """The folder for the configuration and the lenses. By default it is among the user's data."""
    mount: MountName | None = None
    devices: tuple[str, ...] = ()
    """The cameras to try, in place of all that are plugged in."""
    cameras: tuple[str, ...] | None = None
    """The roles to use, of wrist and fixed. A twin has only those cameras."""
    again: bool = False
    """Measure the cameras anew, though that has been done."""
    trial: bool = True
    sheet: str = "paper"
    """What a twin's owner lays out."""

    @property
    def options(self) -> list[str]:
        """Those that the command needs to go on with this set-up."""
        words = [word for device in self.devices for word in ("--device", device)]
        words += [] if self.trial else ["--no-trial"]
        return (
            words
            if self.cameras is None
            else [*words, "--cameras", ",".join(self.cameras) or "none"]
        )
