"""What a graph is asked to be, and how one of its nodes is described."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from so101_core.config import Config, config_text, load_config
from so101_core.files import write_whole
from so101_core.folders import cache_folder
from so101_ros.parts import Parts


@dataclass(frozen=True)
class TwinOptions:
    profile: str = "measured"
    seed: int = 0
    rig_seed: int | None = None
    realtime: bool = False
    faults: str = ""
    """Parted by commas."""
    disturb: str = ""
    day_later: bool = False
    mjcf: str = ""
    """The path of a model to stand in for our arm."""
    arm: str = ""
    """The path of a file from `so101 characterize`."""
    scene: str = "cube"
    things: str = ""
    """The path of a folder of meshes."""


@dataclass(frozen=True)
class NodeSpec:
    name: str
    package: str
    executable: str
    module: str = ""
    """Ours are started as Python modules; others from their package's lib folder."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """Flat, with dots in the names."""
    parameter_files: tuple[Path, ...] = ()
    remappings: dict[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    may_end: bool = False
    """The graph goes on if this one ends with status 0."""
    renamed: bool = True
    """False for a process with several nodes, since a remap would give them all one name."""


@dataclass(frozen=True)
class GraphOptions:
    port: Path
    """The arm's serial port; with a twin, where the twin makes its port."""
    twin: TwinOptions | None = None
    config: Path | None = None
    namespace: str = ""
    calibration: Path | None = None
    parts: Parts = field(default_factory=Parts)
    fits: Path | None = None
    """The folder of alignments, if it is not the usual one."""
    follower: bool = False
    """The owner has said that this arm is no leader."""

    @property
    def sim_time(self) -> bool:
        return self.twin is not None and not self.twin.realtime

    def absolute(self, name: str) -> str:
        return "/" + "/".join(filter(None, (self.namespace.strip("/"), name)))

    def our_node(
        self, name: str, package: str, module: str, executable: str = "", **own: Any
    ) -> NodeSpec:
        config = str(self.config.resolve()) if self.config else ""
        parameters = {"config": config, "use_sim_time": self.sim_time} | own
        return NodeSpec(
            name,
            package,
            executable or name,
            f"{package}.{module}",
            parameters,
            renamed=bool(executable),
        )


def told_config(twin: TwinOptions | None, path: Path | None) -> Path | None:
    """The nodes' configuration. If the twin's rig has a mount of its own, a copy that names it."""
    if twin is None:
        return path
    from so101_sim.world.profiles import profile_named
    from so101_sim.world.rig import as_told, rig_seed_of, sample_rig

    config = load_config(path)
    rig = sample_rig(config, profile_named(twin.profile), rig_seed_of(twin.seed, twin.rig_seed))
    if (told := as_told(config, rig)) == config:
        return path
    return kept_copy(told)


def kept_copy(config: Config) -> Path:
    """A file for other processes, whose name follows from its content."""
    text = config_text(config)
    copy = cache_folder("configurations") / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.yaml"
    write_whole(copy, text)
    return copy
