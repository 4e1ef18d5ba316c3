"""What the driver of a running graph was started with."""

from dataclasses import dataclass
from pathlib import Path

from so101.ros.client import ClientNode
from so101_core.config import load_config
from so101_core.errors import BadInputError


@dataclass(frozen=True)
class DriverSettings:
    port: Path
    config: Path | None
    """A file on this computer."""
    calibration: Path | None
    fits: Path | None
    follower: bool
    sim_time: bool


def driver_settings(client: ClientNode, config_copy: Path | None) -> DriverSettings:
    """`config_copy` stands in for a file that is on another computer, and must otherwise agree."""
    port, *paths, follower, sim_time = client.driver_parameters(
        "port", "config", "calibration", "fits", "follower", "use_sim_time"
    )
    config, calibration, fits = (Path(path) if path else None for path in paths)
    if config is not None and not config.is_file():
        if config_copy is None:
            raise BadInputError(f"The graph's {config} is not here.", "Give --config a copy of it.")
        config = config_copy
    elif config_copy is not None and load_config(config_copy) != load_config(config):
        raise BadInputError(
            f"{config_copy} differs from the configuration that the running graph has.",
            "Leave it out, or start the graph again with it.",
        )
    return DriverSettings(Path(port), config, calibration, fits, follower, sim_time)
