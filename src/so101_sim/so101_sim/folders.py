"""Where what is fitted to a twin is kept."""

from pathlib import Path

from so101_core.folders import data_folder


def twin_fits(profile: str, seed: int, rig_seed: int | None = None) -> Path:
    """Where `align --sim` keeps its result, apart from real arms' and from other rigs'."""
    from so101_sim.world.rig import rig_seed_of

    return data_folder(f"fits/twin-{profile.lower()}-{rig_seed_of(seed, rig_seed)}")
