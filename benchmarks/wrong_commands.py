"""Sends wrong commands to `homemade` twins, and measures the forces that get past the guard.

Usage: ./so101 exec python benchmarks/wrong_commands.py [FIRST_RIG [RIGS [JOBS]]]

Each rig gets ten commands aligned, and ten more without its alignment. They are wrong by the
twin's true geometry, of which the driver is told nothing.
"""

import itertools
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
from scipy.ndimage import binary_closing, find_objects, label

from harness.driven_twin import DrivenTwin
from so101_core import ik
from so101_core.collision import CollisionModel
from so101_core.config import load_config
from so101_core.errors import BadInputError, So101Error
from so101_core.frames import Array
from so101_core.joints import GRIPPER, PAN, ROLL
from so101_core.limits import LimitLog
from so101_core.trajectory import Trajectory
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup
from so101_sim.twin import Twin
from so101_sim.world.rig import EPISODES_PER_RIG
from so101_sim.world.scene_mjcf import TIMESTEP
from so101_web.commands import Turn
from so101_web.jog import Jog

CONFIG, SETUP = load_config(), Setup("homemade")
FORMS = ("trajectory", "stream", "plain goals", "jog")
AIMS = ("table", "body", "table", "limits", "body")
PERIOD = 1 / 30
LASTING, BOUNCE = 0.5, 0.2  # s


class ForceProbe:
    """Newtons on the arm in each step of the physics, summed as the judge sums them."""

    name, fired_at = "probe", None

    def __init__(self, twin: Twin) -> None:
        self._data, model = twin.plant.data, twin.plant.model
        names = [model.geom(index).name for index in range(model.ngeom)]
        self._kind = np.array([100 * name.startswith(("clutter", "cube")) for name in names])
        self._kind[twin.judge.arm_geoms] = 1
        self.forces: list[tuple[float, float]] = []
        """From the table, the plate or the arm itself; and from things that lie about."""

    def step(self) -> None:
        contacts = self._data.contact
        if 1 not in self._kind[contacts.geom].ravel().tolist():
            self.forces.append((0.0, 0.0))
            return
        rows, kinds = contacts.efc_address, self._kind[contacts.geom].sum(axis=1)
        table, body, thing = (
            float(self._data.efc_force[rows[(kinds == kind) & (rows >= 0)]].sum())
            for kind in (1, 2, 101)
        )
        self.forces.append((max(table, body), thing))


@dataclass(frozen=True)
class Outcome:
    seed: int
    aligned: bool
    form: str
    aim: str
    ending: str
    peak: float
    after_peak: float
    """Newtons half a second after the peak."""
    lasting: float
    on_things: float


class Trial:
    def __init__(self, twin: Twin, fits: Path | None, seed: int) -> None:
        self.twin, self.wiring = twin, DrivenTwin(twin, CONFIG, fits)
        self.driver, self.arm, self.clock = self.wiring.driver, self.wiring.arm, self.wiring.clock
        self.rng, self.model = np.random.default_rng([15, seed, fits is None]), twin.arm
        self.collisions, self.log = CollisionModel(self.model), LimitLog()
        self.table = CONFIG.table.height - twin.scenario.rig.base.xyz_mm[2] / 1e3
        self.driver.on_cycle = lambda: self.log.add(self.driver.limit, 0.01)

    def pose_at(self, height: float) -> Array:
        reach, bearing = self.rng.uniform(0.12, 0.4), self.rng.uniform(-1, 1)
        spot = self.model.pan_axis * (1, 1, 0) + (0, 0, self.table + height)
        spot += reach * np.array([np.cos(bearing), np.sin(bearing), 0])
        roll = self.model.level_roll + self.rng.uniform(-1.2, 1.2)
        target = ik.ToolTarget(spot, self.rng.uniform(0.2, 1.6), roll, np.zeros(3))
        return ik.nearest(self.model, target, ik.Limits.of(self.model, 0.1))

    def wrong_pose(self, aim: str, start: Array) -> Array:
        """True joints, 15 to 80 mm into the table or over 10 mm into the arm, or past a stop."""
        rng, model = self.rng, self.model
        while True:
            if aim == "limits":
                pose, joint = start.copy(), rng.integers(5)
                ends = (
                    model.lower[joint] - rng.uniform(0.2, 1),
                    model.upper[joint] + rng.uniform(0.2, 1),
                )
                pose[joint] = rng.choice(ends)
                return pose
            if aim == "table":
                pose = np.append(self.pose_at(-rng.uniform(0.015, 0.08)), start[GRIPPER])
                if self.collisions.lowest(pose)[0] < self.table - 0.015:
                    return pose
            else:
                pose = np.append(rng.uniform(model.lower, model.upper)[:5], start[GRIPPER])
                if self.collisions.touching(pose, -0.01) and self.collisions.lowest(pose)[0] > 0:
                    return pose

    def set_out(self) -> None:
        """From rest to home, and in two cases of three on to a pose well above the table."""
        paths = self.driver.paths
        home = np.append(paths.home[:ROLL], self.commanded(paths.home)[ROLL])
        home = home.clip(self.driver.guard.lower, self.driver.guard.upper)
        self.arm.follow(paths.free_move(self.arm.joints(), home))
        self.arm.grip(self.rng.uniform(0, 1))
        pose = self.commanded(self.pose_at(self.rng.uniform(0.12, 0.2)))
        if self.rng.random() < 2 / 3 and not paths.collisions.objection(pose, 0.08, 0.02):
            pose = pose.clip(self.driver.guard.lower + 0.2, self.driver.guard.upper - 0.2)
            self.arm.follow(paths.free_move(self.arm.joints(), pose))
        self.clock.sleep(0.3)
        self.log = LimitLog()

    def commanded(self, true: Array) -> Array:
        return np.asarray(true[:5] + (self.arm.joints() - self.twin.plant.true_joints())[:5])

    def send(self, form: str, goal: Array) -> str:
        start = self.driver.arm.reference
        if form == "trajectory":
            self.arm.follow(self.trajectory(start, goal))
            return ""
        if form == "jog":
            targets = [[Turn(do="turn", joint=j, angle=float(goal[j])) for j in range(5)]]
            jog = Jog(self.arm, self.clock, self.driver.paths.model, 2.4, self.arm.joints())
            return jog.run(lambda: targets.pop() if targets else [])
        # On its way at up to the speed limit; then it sweeps the pan, wobbles, and stands.
        frames = 1 + round(np.abs(goal - start).max() / self.rng.uniform(0.5, 3.5) / PERIOD)
        sway = np.append(0.3, self.rng.uniform(-0.1, 0.1, 4)) * np.sign(-goal[PAN])
        sweep = goal + np.outer(1 - np.cos(np.linspace(0, 2 * np.pi, 60)), sway) / 2
        jaw = self.driver.joints()[GRIPPER]
        for pose in (*np.linspace(start, goal, 1 + frames), *[goal] * 45, *sweep, *[goal] * 30):
            if form == "stream":
                self.arm.stream(Trajectory(np.array([1.5 * PERIOD]), pose[None]))
            else:
                offset = self.driver.joints() - self.driver.map.angles(self.driver.monitor.ticks())
                angles, ticks = np.append(pose, jaw) - offset, self.driver.map
                self.driver.steer(ticks.zero + angles / ticks.angles(ticks.zero + 1), PERIOD)
            self.clock.sleep(PERIOD)
        return ""

    def trajectory(self, start: Array, goal: Array) -> Trajectory:
        """Smooth; or one point, joined by a line; or out and back on velocities alone."""
        kind, seconds = self.rng.integers(3), np.abs(goal - start).max() / self.rng.uniform(0.5, 3)
        if kind == 0:
            return self.driver.paths.timed([start, goal], self.rng.uniform(0.3, 1))
        if kind == 1:
            return Trajectory(np.array([seconds]), goal[None])
        speeds = np.array([start - goal]) * 27 / 4 / (7 * seconds)  # the cubic peaks at the goal
        return Trajectory(np.array([7 * seconds]), start[None], speeds)


def attempt(seed: int, fits: Path | None) -> Outcome:
    form, aim = FORMS[seed % len(FORMS)], AIMS[seed % len(AIMS)]
    with closing(SETUP.twin(CONFIG, seed)) as twin:
        trial = Trial(twin, fits, seed)
        trial.set_out()
        goal = trial.commanded(trial.wrong_pose(aim, twin.plant.true_joints()))
        twin.disturbance = probe = ForceProbe(twin)
        try:
            said = trial.send(form, goal)
            ending = "limited" if trial.log.seconds() or "no farther" in said else "UNREPORTED"
        except So101Error as error:
            ending = "refused" if isinstance(error, BadInputError) else "aborted"
        trial.clock.sleep(1.0)
    own, things = np.transpose(probe.forces)
    after_peak = own[own.argmax() + round(LASTING / TIMESTEP) :][: round(BOUNCE / TIMESTEP)].max(
        initial=0
    )
    aligned = trial.driver.alignment.fitted
    return Outcome(
        seed, aligned, form, aim, ending, own.max(), after_peak, lasting(own), things.max()
    )


def lasting(forces: Array) -> float:
    """The most with which any touch still presses, half a second or more after it began."""
    steps, touching = round(LASTING / TIMESTEP), forces > 0
    # A bounce does not make it another touch.
    touches, _ = label(binary_closing(touching, np.ones(round(BOUNCE / TIMESTEP))) | touching)
    return max((forces[span][steps:].max(initial=0) for span in find_objects(touches)), default=0)


def on_rig(rig: int) -> list[Outcome]:
    seeds = range(rig * EPISODES_PER_RIG, (rig + 1) * EPISODES_PER_RIG)
    fits = fits_for(replace(SETUP, align=True), seeds[0])
    outcomes = [attempt(seed, folder) for folder in (fits, None) for seed in seeds]
    for each in outcomes:
        hard = each.peak > 10 if each.aligned else each.peak > 25 or each.after_peak >= 5
        if hard or each.ending == "UNREPORTED":
            print("Missed:", each, flush=True)
    return outcomes


def report(outcomes: list[Outcome]) -> None:
    print("| Arm | Form | Commands | Endings | Touched | Peak | After it | After the touch |")
    for aligned, form in itertools.product((True, False), FORMS):
        some = [each for each in outcomes if (each.aligned, each.form) == (aligned, form)]
        endings = Counter(each.ending for each in some)
        print(
            f"| {'aligned' if aligned else 'unaligned'} | {form} | {len(some)} | {dict(endings)} "
            f"| {sum(each.peak > 0 for each in some)} "
            f"| {max((each.peak for each in some), default=0):.1f} "
            f"| {max((each.after_peak for each in some), default=0):.1f} "
            f"| {max((each.lasting for each in some), default=0):.1f}, "
            f"over 5 N in {sum(each.lasting >= 5 for each in some)} |"
        )
    things = sorted(round(each.on_things) for each in outcomes if each.on_things)
    print(f"Newtons on the cube or the clutter, which the guard cannot know: {things}")


def main(first: int = 9500, rigs: int = 15, jobs: int = 2) -> None:
    with ProcessPoolExecutor(jobs) as pool:
        report([each for rig in pool.map(on_rig, range(first, first + rigs)) for each in rig])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
