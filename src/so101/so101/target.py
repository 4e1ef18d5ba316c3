"""Which arm to work on: a serial port, a twin, or the running graph."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from so101_core.errors import BadInputError
from so101_core.setups import found_config

if TYPE_CHECKING:
    from so101.session.base import Session

LARGEST_SEED = 2**31 - 1  # what a ROS parameter and every random generator here can hold
DISCOVERY_TIME = 8.0  # s in which DDS finds a graph, also on a loaded computer


@dataclass(frozen=True)
class Target:
    """With neither `port` nor `sim`, it is the running graph. `connect` describes the fields.

    Raises BadInputError if they contradict each other.
    """

    port: Path | None = None
    sim: bool = False
    config: Path | None = None
    calibration: Path | None = None
    follower: bool = False
    profile: str = "measured"
    seed: int = 0
    rig_seed: int | None = None
    faults: Sequence[str] = ()
    scene: str = "cube"
    namespace: str = ""
    twin_adopts: bool = True
    """Whether a twin takes the calibration on. Otherwise it is compared with the twin's."""
    armless: bool = False
    """The job only reads files, so the calibration is theirs, and not a running graph's."""

    def __post_init__(self) -> None:
        for name, kind in {
            "sim": bool,
            "follower": bool,
            "profile": str,
            "scene": str,
            "namespace": str,
        }.items():
            if not isinstance(value := getattr(self, name), kind):
                raise BadInputError(f"{name} is {value!r:.60}.", f"Give a {kind.__name__}.")
        if not isinstance(self.faults, Sequence) or not all(
            isinstance(f, str) for f in self.faults
        ):
            raise BadInputError(f"faults is {self.faults!r:.60}.", "Give a list of names.")
        _check_seed("seed", self.seed)
        if self.rig_seed is not None:
            _check_seed("rig_seed", self.rig_seed)
        if self.port is not None and self.sim:
            self._refuse_ambiguity()
        if self.faults and not self.sim:
            raise BadInputError(
                "Only the twin can be given a --fault.", "Add --sim, or leave it out."
            )
        if self.scene != Target.scene and not self.sim:
            raise BadInputError(
                "Only the twin can be given a --scene.", "Add --sim, or leave it out."
            )
        of_twin = (self.profile, self.seed, self.rig_seed) != (Target.profile, Target.seed, None)
        if self.is_graph and (of_twin or (self.calibration and not self.armless)):
            raise BadInputError(
                "A running graph has its own calibration, profile and seeds.",
                "Leave those options out, or give --port PATH or --sim (in Python, port or sim).",
            )
        if self.port is not None and self.config is None:
            object.__setattr__(self, "config", found_config(self.port))

    @property
    def is_graph(self) -> bool:
        return self.port is None and not self.sim

    def require_own_arm(self) -> None:
        """For work that no graph can do."""
        if self.is_graph:
            self._refuse_ambiguity()

    @contextmanager
    def open(self, patience: float = DISCOVERY_TIME) -> Iterator["Session"]:
        """It leaves the arm untouched. `patience` is the seconds to wait for a graph."""
        if self.port is not None:
            from so101.session.port import PortSession

            with PortSession(self.port, self) as session:
                yield session
        elif self.sim:
            from so101.session.twin import twin_session

            with twin_session(self) as on_twin:
                yield on_twin
        else:
            try:
                from so101.ros.session import graph_session
            except ImportError:
                raise BadInputError(
                    "There is no ROS 2 here, so no graph can be reached.",
                    "Say which arm to use: give --port PATH or --sim (in Python, port or sim).",
                ) from None
            with graph_session(self, patience) as on_graph:
                yield on_graph

    def _refuse_ambiguity(self) -> None:
        raise BadInputError("Say which arm to use: give either --port PATH or --sim.")


def path_of(value: Any, name: str) -> Path | None:
    """An empty one is refused, lest an unset variable choose another arm."""
    if value is None:
        return None
    if not isinstance(value, str | PathLike) or value == "":
        raise BadInputError(f"{name} is {value!r:.60}.", "Give a path.")
    return Path(value).expanduser()


def _check_seed(name: str, value: Any) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not 0 <= int(value) <= LARGEST_SEED
    ):
        raise BadInputError(
            f"{name} is {value!r:.60}.", f"Give a whole number from 0 to {LARGEST_SEED}."
        )
