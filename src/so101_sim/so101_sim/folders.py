"""Where what is fitted to a twin is kept."""

from pathlib import Path

from so101_core.config import Config
from so101_core.folders import data_folder


def twin_fits(
    profile: str, seed: int, rig_seed: int | None = None, config: Config | None = None
) -> Path:
    """Where `align --sim` keeps its result, apart from real arms' and from other rigs'.

    A rig without corner tags is another rig, for each choice of cameras.
    """
    from so101_sim.world.rig import rig_seed_of

    name = f"twin-{profile.lower()}-{rig_seed_of(seed, rig_seed)}"
    if config is not None and not config.table.corner_tags:
        name = "-".join([name, "bare", *sorted(config.cameras.roles)])
    return data_folder(f"fits/{name}")
