"""How far the twin is from a real arm, on motion that its fit has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from so101_calibration.from_logs.fit import WINDOW, fit_logs
from so101_core.collision import CollisionModel
from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_core.kinematics import ArmModel
from so101_hardware.dynamics_file import Dynamics
from so101_sim.playback import Log, play

KINDS = {
    "delay": "the goals, merely delayed",
    "nominal": "the twin as it comes",
    "fitted": "the fitted twin",
}
_LEFT_OUT = 5  # one episode in this many tests the fit, which leaves most to make it
_DELAYS = np.arange(0, 0.4, 0.005)  # s that are tried; they reach beyond any servo's lag
_HELD_FOR = 0.3  # s; a free joint would have caught up with its goal in this
_HELD_BACK = np.radians(12)  # rad from its goal; at P = 16, over half the full duty
_STANDING = np.radians(2)  # rad; a joint that moves less in _HELD_FOR counts as standing
_TABLE_BAND = 0.01  # m above the lowest that the arm ever came
_FEWEST_PRESSES = 5  # samples; fewer may be a joint that sticks, and no table
_LEAST_LAG = 0.02  # s; no servo follows its goals faster


@dataclass(frozen=True)
class Comparison:
    dynamics: Dynamics
    logs: Sequence[Log]
    """Those left out of the fit."""
    paths: dict[str, list[Array]]
    """By kind: the angles that it gives for each of them."""

    def gaps(self, kind: str, free_only: bool = False) -> Array:
        """Degrees, RMS, for each joint. `free_only` leaves out episodes with a joint held up."""
        kept = [at for at, log in enumerate(self.logs) if not (free_only and is_held_up(log))]
        return _rms([self.paths[kind][at] for at in kept], [self.logs[at] for at in kept])

    def table(self, free_only: bool = False) -> dict[str, dict[str, float]]:
        """The gaps by joint and kind."""
        gaps = {kind: self.gaps(kind, free_only).round(3).tolist() for kind in KINDS}
        return {
            name: {kind: gaps[kind][joint] for kind in KINDS}
            for joint, name in enumerate(ARM_JOINTS)
        }


def is_held_up(log: Log) -> bool:
    """Whether a joint stands far from its goal, as it does only when something is in its way."""
    rows = round(_HELD_FOR / log.period)
    if len(log.goals) <= rows:
        return False
    errors, angles = (
        sliding_window_view(values, rows, axis=0)
        for values in (np.abs(log.goals - log.angles), log.angles)
    )
    return bool(np.any((errors.min(axis=2) > _HELD_BACK) & (np.ptp(angles, axis=2) < _STANDING)))


def split(logs: dict[int, Log]) -> tuple[dict[int, Log], dict[int, Log]]:
    """Those to fit, and those to leave out. A lone episode gives up its last fifth."""
    usable = {
        i: log for i, log in logs.items() if len(log.goals) * log.period >= WINDOW + log.period
    }
    if len(usable) == 1:
        ((index, log),) = usable.items()
        cut = len(log.goals) - len(log.goals) // _LEFT_OUT
        if cut * log.period >= 2 * WINDOW:
            head, tail = (
                replace(log, goals=log.goals[part], angles=log.angles[part])
                for part in (slice(cut), slice(cut, None))
            )
            return {index: head}, {index: tail}
    if len(usable) < 2:
        raise BadInputError(
            "The dataset is too short.",
            f"Give one with two episodes of over {WINDOW:g} s, or better a minute of motion.",
        )
    left_out = list(usable)[min(_LEFT_OUT, len(usable)) - 1 :: _LEFT_OUT]
    fitted = {index: log for index, log in usable.items() if index not in left_out}
    return fitted, {index: usable[index] for index in left_out}


def compare(
    config: Config,
    fitted: Sequence[Log],
    left_out: Sequence[Log],
    travel: Array,
    on_episode: Callable[[], None] = lambda: None,
) -> Comparison:
    """Both twins get the supply and the table that `fitted` shows. The delays suit `left_out`."""
    delays = _best_delays(left_out, travel)
    if np.median(_best_delays(fitted, travel)) < _LEAST_LAG:
        raise BadInputError(
            "The joints do not lag behind their goals, so they stand still, or the actions are "
            "not what was sent to the servos.",
            "Give a dataset that a moving follower arm recorded.",
        )
    dynamics = fit_logs(config.arm.nominal, fitted, travel)
    table = pressed_table(config.arm.nominal, fitted)
    paths: dict[str, list[Array]] = {kind: [] for kind in KINDS}
    for log in left_out:
        paths["delay"].append(_delayed(log, delays, travel))
        paths["nominal"].append(play(config, Dynamics(supply=dynamics.supply), log, travel, table))
        paths["fitted"].append(play(config, dynamics, log, travel, table))
        on_episode()
    return Comparison(dynamics, left_out, paths)


def pressed_table(model: ArmModel, logs: Sequence[Log]) -> float | None:
    """The table's height by the arm's own readings, if the logs show it pressing on one.

    Gravity leaves a standing arm below its goal, and only something under it keeps it above.
    """
    collisions, rows = CollisionModel(model), []
    for log in logs:
        stride = max(1, round(_HELD_FOR / log.period))
        angles, goals = log.angles[::stride], log.goals[::stride]
        moves = np.abs(np.diff(angles, axis=0)).max(axis=1)
        for angle, goal, move in zip(angles, goals, moves, strict=False):
            height = collisions.lowest(angle)[0]
            rows.append((height, move < _STANDING and collisions.lowest(goal)[0] < height))
    heights, borne = np.transpose(rows)
    pressing = heights[(borne > 0) & (heights < np.percentile(heights, 1) + _TABLE_BAND)]
    return float(np.median(pressing)) if len(pressing) >= _FEWEST_PRESSES else None


def _best_delays(logs: Sequence[Log], travel: Array) -> Array:
    gaps = [_rms([_delayed(log, np.full(5, d), travel) for log in logs], logs) for d in _DELAYS]
    return np.asarray(_DELAYS[np.argmin(gaps, axis=0)])


def _delayed(log: Log, delays: Array, travel: Array) -> Array:
    times, goals = np.arange(len(log.goals)) * log.period, log.goals.clip(*travel)
    return np.transpose(
        [np.interp(times - d, times, g) for d, g in zip(delays, goals.T, strict=True)]
    )


def _rms(paths: Sequence[Array], logs: Sequence[Log]) -> Array:
    misses = np.vstack([path - log.angles for path, log in zip(paths, logs, strict=True)])
    return np.asarray(np.degrees(np.sqrt(np.mean(misses**2, axis=0))))
