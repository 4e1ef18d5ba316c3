"""Plays two real arms' teleoperated goals through the guard, and counts the stops.

Usage: ./so101 exec python benchmarks/real_episodes.py [FOLDER [EVERY]]

FOLDER is `two-arm`; docs/reference/twin.md says where it was published. Each arm's calibration is
given to a `measured` twin with 12 V servos, whose table is lowered to that arm's lowest fingertip.
The driver is unaligned and has the default configuration, as their owners' would be.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
from wrong_commands import ForceProbe

from harness.driven_twin import DrivenTwin
from so101_core.collision import CollisionModel
from so101_core.config import load_config
from so101_core.errors import So101Error
from so101_core.limits import LimitLog
from so101_data import layout
from so101_data.reader import Dataset
from so101_data.units import to_ticks
from so101_hardware.calibration.joint_map import Calibration, JointMap
from so101_hardware.calibration_file import load_record
from so101_recorder.replay import ReplayEpisode, play
from so101_sim.twin import Twin
from so101_sim.world import loads
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario
from so101_sim.world.scene_mjcf import TIMESTEP

CONFIG = load_config()
MODEL = CONFIG.arm.nominal
PROFILE = replace(PROFILES["measured"], clutter=0, supply_v=(12.0, 12.0))
LATELY = round(1.0 / TIMESTEP)  # steps before a stop in which a true touch counts as its cause


@dataclass(frozen=True)
class Played:
    name: str
    stop: str
    pressed: bool
    """Whether the arm truly touched something just before its stop."""
    peak: float
    slower: float
    """The time that it took, over the recording's."""
    limits: dict[str, float]


def played(
    name: str, script: ReplayEpisode, calibration: Calibration, table: float, seed: int
) -> Played:
    lowered = CONFIG.changed("table", height=table)
    with closing(Twin(lowered, sample_scenario(lowered, PROFILE, seed))) as twin:
        twin.plant.adopt(calibration, MODEL)
        loads.fix_cube(twin.plant, (3.0, 0.0, 1.0))  # Their own things are not known.
        twin.advance(0.5)
        wiring, limits, stop = DrivenTwin(twin, CONFIG), LimitLog(), ""
        twin.disturbance = probe = ForceProbe(twin)
        began: list[float] = []
        wiring.driver.on_cycle = lambda: (
            began.append(twin.time) if wiring.driver.arm.plain else None
        )
        try:
            play(script, wiring.driver, wiring.clock, limits)
            wiring.arm.park()
        except So101Error as error:
            stop = f"{error.code.label}: {error}"
    forces = np.array(probe.forces or [(0.0, 0.0)])[:, 0]
    slower = (began[-1] - began[0]) * script.fps / len(script.goals) if began else np.nan
    return Played(name, stop, forces[-LATELY:].max() > 0, forces.max(), slower, limits.seconds())


def episodes(folder: Path) -> list[tuple[str, ReplayEpisode, Calibration, float, int]]:
    dataset, collisions, found = Dataset(folder / "dataset"), CollisionModel(MODEL), []
    for side, columns in (("left", slice(0, 6)), ("right", slice(6, 12))):
        calibration = load_record(folder / f"{side}.json").calibration
        scripts = []
        for table in map(dataset.table, dataset.episodes):
            goals, positions = (
                to_ticks(table[key][:, columns], calibration).clip(*calibration.ends)
                for key in (layout.ACTION, layout.STATE)
            )
            scripts.append(ReplayEpisode(goals, positions, dataset.info.fps))
        angles = JointMap(calibration, MODEL).angles(np.vstack([s.positions for s in scripts]))
        lowest = min(collisions.lowest(pose)[0] for pose in angles)
        print(f"{side}: the lowest fingertip is at {lowest * 1e3:.0f} mm", flush=True)
        found += [
            (f"{side} {n}", script, calibration, lowest, n) for n, script in enumerate(scripts)
        ]
    return found


def main() -> None:
    beside = Path(__file__).resolve().parents[2] / "shared/data/real-arms/two-arm"
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else beside
    if not (folder / "dataset").is_dir():
        sys.exit(f"{folder} has no folder 'dataset'. Name the folder with the two arms' episodes.")
    chosen = episodes(folder)[:: int(sys.argv[2]) if len(sys.argv) > 2 else 1]
    with ProcessPoolExecutor(2) as pool:
        results = []
        for each in pool.map(played, *zip(*chosen, strict=True)):
            results.append(each)
            print(each, file=sys.stderr, flush=True)
    stopped = [each for each in results if each.stop]
    for each in stopped:
        print(
            f"{each.name}, {'pressing' if each.pressed else 'FREE'}, {each.peak:.0f} N: {each.stop}"
        )
    whole = [each for each in results if not each.stop]
    peaks, slower = [each.peak for each in results], [each.slower for each in whole] or [np.nan]
    print(
        f"{len(whole)} of {len(results)} played to the end and parked; "
        f"{sum(each.pressed for each in stopped)} were stopped where they truly press, and "
        f"{sum(not each.pressed for each in stopped)} elsewhere.\n"
        f"{sum(peak > 0 for peak in peaks)} touched something: median peak "
        f"{np.median(peaks):.1f} N, at most {max(peaks):.1f}; "
        f"over 25 N: {sum(peak > 25 for peak in peaks)}.\n"
        f"They took {np.median(slower):.2f} times as long as recorded (at most {max(slower):.2f})."
    )


if __name__ == "__main__":
    main()
