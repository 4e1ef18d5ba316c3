"""Lays the tagged cube out for a trial, with the scripted pick."""

from typing import NamedTuple

import numpy as np

from so101.session.base import Session
from so101_core import errors
from so101_core.frames import Array
from so101_perception.scene.survey import require_cube, require_plate, require_table, survey
from so101_pick_place.ports import PickPorts
from so101_pick_place.task import PickPlace
from so101_recorder.scripted.starts import StartSampler

_PRECISION = 0.01  # m; the policies of one scene find the cube in the same place within this
_MOST_STARTS = 12  # bounds the search for a start that the arm can reach
_OFF_THE_PLATE = 0.06  # m more than half the plate; from there no policy succeeds by a push
_REACH = 0.15, 0.34  # m from the pan axis, from where even an unaligned arm fetches it again
_SWAYING = 0.8  # s until the fixed camera's picture shows the arm at home


class Start(NamedTuple):
    x: float
    y: float
    """Metres in base_link."""


class CubeResetter:
    NEEDS_A_PERSON = (
        errors.NoCubeError,
        errors.NoPlateError,
        errors.NoTableError,
        errors.OutOfReachError,
        errors.TagsLostError,
        errors.EmptyGraspError,
        errors.DroppedError,
        errors.MisplacedError,
    )

    def __init__(self, session: Session, starts: list[Start], seed: int) -> None:
        """Each new scene's start is added to `starts`."""
        self._session, self._starts, self._seed = session, starts, seed

    @staticmethod
    def can_work(session: Session) -> bool:
        cameras = session.config.cameras
        named = [cameras.named(name) for name in (cameras.wrist_name, cameras.fixed_name) if name]
        return len(named) == 2 and (session.simulated or all(c.intrinsics for c in named))

    def lay(self, scene: int) -> None:
        """Afterwards the arm is at home. It first puts down what a policy has left in the jaws."""
        with self._session.picking({"wrist", "fixed"}) as ports:
            PickPlace(ports).clear()
            ports.clock.sleep(_SWAYING)
            if scene < len(self._starts):
                _carry(ports, self._starts[scene])
                return
            sampler = StartSampler(ports.workcell.config, self._starts, self._seed)
            free = _free(ports, sampler)
            for tries_left in reversed(range(_MOST_STARTS)):
                start = Start(*sampler.choose(free)[0])
                try:
                    _carry(ports, start)
                    break
                except errors.OutOfReachError:
                    if not tries_left:
                        raise
            self._starts += [start] * (scene + 1 - len(self._starts))


def _free(ports: PickPorts, sampler: StartSampler) -> Array:
    assert ports.scenes is not None
    assert ports.fixed is not None
    seen = survey(ports.scenes, ports.clock, need_plate=True)
    require_cube(seen)
    free = sampler.free(ports.fixed.next_frame(seen.stamp - 1e-3), require_table(seen))
    apart = np.linalg.norm(free - require_plate(seen)[:2, 3], axis=1)
    reach = np.linalg.norm(free - ports.workcell.model.pan_axis[:2], axis=1)
    wanted = apart > ports.workcell.config.plate.size / 2 + _OFF_THE_PLATE
    if not len(free := free[wanted & (reach > _REACH[0]) & (reach < _REACH[1])]):
        raise errors.OutOfReachError("There is no room for the cube.", "Clear the table.")
    return free


def _carry(ports: PickPorts, start: Start) -> None:
    PickPlace(ports, precision=_PRECISION).run(None, (*start, 0.0))
