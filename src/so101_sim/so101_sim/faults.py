"""Things that can be made to go wrong with a running twin, and be put right again."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from so101_core.errors import BadInputError
from so101_sim.twin import Twin

_AWAY = 3.0


@contextmanager
def _set(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    yield
    setattr(owner, name, before)


@contextmanager
def _cube_removed(twin: Twin) -> Iterator[None]:
    joint, model = twin.plant.data.joint("cube"), twin.plant.model
    start = model.qpos0[model.joint("cube").qposadr[0] :][:7]
    joint.qpos[:], joint.qvel[:] = start, 0
    joint.qpos[0] += _AWAY
    yield
    joint.qpos[:], joint.qvel[:] = start, 0


@contextmanager
def _plate_removed(twin: Twin) -> Iterator[None]:
    position = twin.plant.model.geom("plate").pos
    position[0] += _AWAY
    yield
    position[0] -= _AWAY


FAULTS: dict[str, Callable[[Twin], Any]] = {
    "no_reply": lambda twin: _set(twin.bus, "connected", 0),
    "chain_break": lambda twin: _set(twin.bus, "connected", 5),
    "wrist_camera_unplugged": lambda twin: _set(twin.shutters["wrist"], "plugged_in", False),
    "overhead_camera_unplugged": lambda twin: _set(twin.shutters["overhead"], "plugged_in", False),
    "wrist_camera_covered": lambda twin: _set(twin.shutters["wrist"], "covered", True),
    "overhead_camera_covered": lambda twin: _set(twin.shutters["overhead"], "covered", True),
    "cube_removed": _cube_removed,
    "plate_removed": _plate_removed,
}


class Faults:
    def __init__(self, twin: Twin) -> None:
        self._twin, self._active = twin, ExitStack()

    def set(self, names: Iterable[str]) -> None:
        """Put right what was wrong, and inject these."""
        names = [name.strip().lower() for name in names if name.strip()]
        for name in names:
            if name not in FAULTS:
                raise BadInputError(
                    f"There is no fault {name!r}. Choose from: {', '.join(FAULTS)}."
                )
        self._active.close()
        for name in names:
            self._active.enter_context(FAULTS[name](self._twin))
