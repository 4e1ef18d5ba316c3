"""What a graph is asked to be, and how one of its nodes is described."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from so101_core.config import config_text, load_config
from so101_core.errors import BadInputError
from so101_core.files import write_whole
from so101_core.folders import cache_folder, data_folder

CHOICES = {
    "control": ("so101", "ros2_control"),
    "detector": ("so101", "apriltag_ros"),
    "planner": ("so101", "moveit"),
}
# Each arm has its own tree of frames, and each twin its own time. Without a namespace, these are
# the usual names.
OWN_TOPICS = {"/tf": "tf", "/tf_static": "tf_static", "/clock": "clock"}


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


@dataclass(frozen=True)
class Parts:
    """Whose controller, detector and planner to use; see CHOICES."""

    control: str = "so101"
    detector: str = "so101"
    planner: str = "so101"
    rviz: bool = False
    act: bool = True
    """False if the policy's node is to run on another computer."""
    recorder: bool = True

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise BadInputError(f"{name} is {value!r}. Choose from: {', '.join(allowed)}.")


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


def twin_fits(profile: str, seed: int, rig_seed: int | None = None) -> Path:
    """Where `align --sim` keeps its result, apart from real arms' and from other rigs'."""
    from so101_sim.world.rig import rig_seed_of

    return data_folder(f"fits/twin-{profile.lower()}-{rig_seed_of(seed, rig_seed)}")


def told_config(twin: TwinOptions | None, path: Path | None) -> Path | None:
    """The nodes' configuration. If the twin's rig has a mount of its own, a copy that names it."""
    if twin is None:
        return path
    from so101_sim.world.profiles import profile_named
    from so101_sim.world.rig import as_told, draw_rig, rig_seed_of

    config = load_config(path)
    rig = draw_rig(config, profile_named(twin.profile), rig_seed_of(twin.seed, twin.rig_seed))
    if (told := as_told(config, rig)) == config:
        return path
    text = config_text(told)
    copy = cache_folder("configurations") / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.yaml"
    write_whole(copy, text)
    return copy


def check_namespace(namespace: str) -> None:
    if namespace and not re.fullmatch(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", namespace, re.ASCII):
        raise BadInputError(
            f"The namespace {namespace!r} is not a ROS name. Use letters, digits and underscores, "
            "beginning with a letter."
        )
