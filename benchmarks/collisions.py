"""False alarms, delay and force of the driver's collision detection, on the twin's physics.

./so101 exec python benchmarks/collisions.py [FIRST_SEED [RIGS]]
"""

import os
import sys
from collections import Counter
from dataclasses import replace

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from so101_core import ik
from so101_core.config import Config, load_config
from so101_core.errors import BlockedError, CollisionError, ServoFaultError
from so101_core.frames import UP, Array, apply
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_core.trajectory import Trajectory
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.driver.clocks import DrivingClock
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import PERIOD, Driver
from so101_sim.direct import TwinClock
from so101_sim.servos.wire import MemoryLink
from so101_sim.twin import Twin
from so101_sim.world import loads
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

AWAY = (3.0, 0.0, 1.0)
LOADS = (("measured", 0.04, 0), ("harsh", 0.06, 0), ("harsh", 0.2, 0), ("harsh", 0, 0.2))


class Trial:
    """Plans with the twin's true zeros, as a pick does once the wrist camera has looked."""

    def __init__(self, config: Config, profile: str, seed: int) -> None:
        # These motions are blind, and to feel a piece of clutter is no false alarm.
        bare = replace(PROFILES[profile], clutter=0)
        self.twin = Twin(config, sample_scenario(config, bare, seed, seed))
        self.plant, rig = self.twin.plant, self.twin.scenario.rig
        loads.fix_cube(self.plant, AWAY)
        self.driver = Driver(
            ServoBus(MemoryLink(self.twin.bus)), load_model(), config, self.twin.time
        )
        self.clock = DrivingClock(TwinClock(self.twin), self.driver)
        self.arm = DirectArm(self.driver, self.clock)
        self.model = load_model().with_offsets(-np.radians(rig.zero_error_deg[:5]))
        self.paths, self.rng = PathPlanner(self.model, config), np.random.default_rng(seed)

    def pose(self, reach: float, bearing: float, height: float) -> Array:
        spot = self.model.pan_axis * (1, 1, 0) + height * UP
        spot += reach * np.array([np.cos(bearing), np.sin(bearing), 0])
        pitch = np.interp(reach, (0.22, 0.4), (1.4, 0.6))
        target = ik.ToolTarget(spot, pitch, self.model.level_roll, np.zeros(3))
        return ik.nearest(self.model, target, ik.Limits.of(self.model), self.paths.home)

    def go(self, pose: Array) -> None:
        self.arm.follow(self.paths.free_move(self.arm.joints(), pose))

    def lower(self, speed: float, until_force: float, lowest: float) -> None:
        """Streams, as the visual servo does."""
        command = self.driver.arm.reference
        spot, pitch = self.model.tool_pose(command)[:3, 3], self.model.pitch(command)
        while self.pressing() < until_force and spot[2] > lowest:
            spot = spot - speed * 0.033 * UP
            target = ik.ToolTarget(spot, pitch, command[4], np.zeros(3))
            command = ik.nearest(self.model, target, ik.Limits.of(self.model), command)
            self.arm.stream(Trajectory(np.array([0.07]), command[None]))
            self.clock.sleep(0.033)

    def pressing(self) -> float:
        return sum(loads.contact_force(self.plant, geom) for geom in ("table", "plate"))


def false_alarm(
    config: Config, profile: str, seed: int, mass: float, fixed: float = 0
) -> str | None:
    """The step of a pick's motions at which the driver backed off, if it did.

    `mass` is picked up; `fixed` is on the fingertips throughout.
    """
    trial = Trial(config, profile, seed)
    loads.hang(trial.plant, fixed)
    trial.clock.sleep(1.0 if fixed else 0.0)
    far, near = trial.rng.permutation([0.3 if fixed else 0.4, trial.rng.uniform(0.14, 0.36)])
    pick, place = zip((far, near), trial.rng.uniform(-0.9, 0.9, 2), strict=True)
    steps = {
        "hover": lambda: trial.go(trial.pose(*pick, 0.085)),
        "descend": lambda: trial.lower(0.12, 0.1, 0.03),
        "brush": lambda: trial.lower(0.02, 2.0, -0.03),
        "grasp": lambda: (trial.clock.sleep(0.4), loads.hang(trial.plant, fixed + mass)),
        "carry": lambda: trial.go(trial.pose(*place, 0.06)),
        "set down": lambda: trial.lower(0.03, 2.0, -0.03),
        "release": lambda: (trial.clock.sleep(0.3), loads.hang(trial.plant, fixed)),
        "home": lambda: trial.go(trial.paths.home),
        "park": trial.arm.park,
    }
    for name, step in steps.items():
        try:
            step()
        except CollisionError:
            return name
        except (BlockedError, ServoFaultError) as error:
            return f"{name} ({error.code.label}, no alarm)"
    return None


def crash(config: Config, profile: str, seed: int, pace: float) -> tuple[float, ...] | None:
    """Into a fixed block. Seconds from touch to response; peak and lasting force; speed."""
    trial = Trial(config, profile, seed)
    reach, height = trial.rng.uniform(0.18, 0.34), trial.rng.uniform(0.06, 0.1)
    ways = (
        ((reach, -0.6, height), (reach, 0.6, height)),
        ((reach, 0, 0.17), (reach, 0, 0.03)),
        ((0.16, 0, height), (0.36, 0, height)),
    )
    start, end = (trial.pose(*spot) for spot in ways[seed % len(ways)])
    trial.go(start)
    trial.clock.sleep(0.4)
    way = trial.paths.timed([trial.driver.arm.reference, end], pace)
    block = trial.model.tool_pose(way.at(0.6 * way.duration))[:3, 3]
    loads.fix_cube(trial.plant, apply(trial.twin.scenario.rig.base.matrix(), block))
    motion, forces, places, answered = trial.driver.follow(way), [], [], np.inf
    for cycle in range(round((way.duration + 1.2) / PERIOD)):
        peak = 0.0
        for _ in range(5):
            trial.clock.sleep(PERIOD / 5)
            peak = max(peak, loads.contact_force(trial.plant, "cube"))
        forces.append(peak)
        places.append(loads.fingertips(trial.plant))
        if trial.driver.arm.backing_off or motion.error:
            answered = min(answered, cycle)
    touch = int(np.argmax(np.array(forces) > 0))
    if touch < 3:
        return None
    speed = float(np.linalg.norm(places[touch - 1] - places[touch - 3])) / (2 * PERIOD)
    return (answered - touch) * PERIOD, max(forces), float(np.mean(forces[-20:])), speed


def main(first: int = 20100, rigs: int = 12) -> None:
    config, seeds = load_config(), range(first, first + rigs)
    off = config.model_copy(update={"arm": config.arm.model_copy(update={"collision_force": 0})})
    for profile, mass, fixed in LOADS:
        alarms = Counter(false_alarm(config, profile, seed, mass, fixed) for seed in seeds)
        print(f"{profile}, {mass} kg picked up, {fixed} kg fixed: {dict(alarms)}", flush=True)
    for profile, pace in (("measured", 1.0), ("measured", 0.3), ("harsh", 1.0)):
        for name, settings in (("on", config), ("off", off)):
            runs = np.array([run for s in seeds if (run := crash(settings, profile, s, pace))])
            delays = runs[np.isfinite(runs[:, 0]), 0]
            print(
                f"{profile}, {np.median(runs[:, 3]):.2f} m/s, detection {name}: "
                f"{len(delays)} of {len(runs)} ended, after {_spread(delays, 2)} s; "
                f"peak {_spread(runs[:, 1], 0)} N; lasting {_spread(runs[:, 2], 1)} N",
                flush=True,
            )


def _spread(values: Array, digits: int) -> str:
    if not len(values):
        return "-"
    return f"{np.median(values):.{digits}f} (at most {values.max():.{digits}f})"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
