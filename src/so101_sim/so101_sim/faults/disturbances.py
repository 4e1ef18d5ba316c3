"""Lets one of disturbance_names befall a twin. Its cue is the true state, not a controller's."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import mujoco
import numpy as np

from so101_core import ik
from so101_core.frames import TOOL_FRAME, UP, Array, apply, inverse, length, shorten
from so101_core.joints import GRIPPER, JOINTS, LIFT
from so101_core.kinematics import GRAVITY
from so101_core.layout import CUBE_REACH
from so101_hardware.bus import sts3215 as sts
from so101_sim.faults.disturbance_names import parse_disturbance
from so101_sim.servos.late_servo import LateServo
from so101_sim.twin import Twin
from so101_sim.world.camera_mounts import WRIST_MOUNT
from so101_sim.world.obstacle import Obstacle
from so101_sim.world.scenario import CUBE_INSET, fixtures
from so101_sim.world.scene_mjcf import TIMESTEP

Script = Iterator[None]
"""Yields once for each physics step that it lets pass."""

_SLIDE = 0.03  # m; one cube, so that a blind grasp would miss
_SLIDE_TIME = 0.1  # s, as by a flick of a finger
_JAWS_OPEN = 0.3  # rad; only then is the hand on its way to grasp
_CARRIED = 0.045  # m over the table, which is above the end of the lift
_KNOCK_SPEED = 0.3  # m/s out of the jaws, as by a finger
_LONGEST_KNOCK = 0.3  # s, in which it has gone several cubes' lengths
_SLICK_MASS = 0.1  # kg; heavy, so that the friction that lets it slip is not near zero
_SLICK_SHARE = 0.9
"""Of the cube's weight, what friction bears under the configured grip."""
_GRIPPED_FOR = 0.04  # s
_LEAST_SQUEEZE = 2.0  # N, of both jaws
_STANDING = 0.05  # rad/s
_BRISK = 0.1  # m/s
_TOUCH_WITHIN = 0.3  # s, after which the arm has turned aside
_HAND_STAYS = 1.5  # s until a person would have taken it away
_OVER_THE_TABLE = np.array([0.32, 0, 0.06])  # m in base_link; a usual pose of a pick
_MOST_DUTY = 0.68
"""What a weak servo may need to hold the outstretched arm. The overload trips at 0.8."""


class Disturbance:
    """Has a script for each kind. Sizes are sampled from the scenario's seed."""

    def __init__(self, twin: Twin, name: str) -> None:
        self.name = parse_disturbance(name)
        self.fired_at: float | None = None
        """In the twin's time."""
        self._twin, self._model, self._data = twin, twin.plant.model, twin.plant.data
        self._cube, self._tool = self._data.body(twin.judge.subject), self._data.body(TOOL_FRAME)
        self._rng = np.random.default_rng([8, twin.scenario.seed])
        self._script: Script = getattr(self, f"_{self.name}")()
        self.step()
        twin.disturbance = self

    def step(self) -> None:
        next(self._script, None)

    def _fire(self) -> None:
        self.fired_at = float(self._data.time)

    def _until(self, cue: Callable[[], object], at_most: float = math.inf) -> Script:
        deadline = self._data.time + at_most
        while self._data.time < deadline and not cue():
            yield

    def _wait(self, seconds: float) -> Script:
        return self._until(lambda: False, seconds)

    def _velocity(self, body: Any) -> Array:
        twist = np.zeros(6)
        mujoco.mj_objectVelocity(
            self._model, self._data, mujoco.mjtObj.mjOBJ_XBODY, body.id, twist, 0
        )
        return twist[3:]

    def _carried(self) -> bool:
        config = self._twin.config
        raised = self._cube.xpos[2] - config.table.height - config.cube.size / 2
        return bool(raised >= _CARRIED) and self._twin.judge.held

    def _push(self, direction: Array, speed: float) -> None:
        """For one step, whatever force gives the cube this speed along `direction`."""
        joint, mass = self._data.joint(self._cube.name), self._model.body(self._cube.name).mass[0]
        # A finger cannot fling it, when what has held it back gives way within a step.
        joint.qvel[:3] -= max(0.0, joint.qvel[:3] @ direction - max(speed, 0.0)) * direction
        others = joint.qfrc_constraint[:3] - joint.qfrc_bias[:3]
        force = mass * (speed - joint.qvel[:3] @ direction) / TIMESTEP - others @ direction
        self._cube.xfrc_applied[:3] = force * direction

    def _cube_moved(self) -> Script:
        near, cube, tool = self._rng.uniform(0.04, 0.075), self._cube, self._tool
        yield from self._until(
            lambda: (
                math.dist(tool.xpos, cube.xpos) <= near
                and self._twin.plant.true_joints()[GRIPPER] > _JAWS_OPEN
                and self._velocity(tool)[2] < 0
            )
        )
        self._fire()
        turns = self._rng.uniform(-math.pi, math.pi, 64)
        direction = max(np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]), key=self._room)
        start, steps = cube.xpos.copy(), round(_SLIDE_TIME / TIMESTEP)
        for step in range(1, steps + 10):
            goal = _SLIDE * (1 - math.cos(math.pi * min(step / steps, 1))) / 2
            self._push(direction, (goal - (cube.xpos - start) @ direction) / (4 * TIMESTEP))
            yield
        cube.xfrc_applied[:] = 0

    def _room(self, direction: Array) -> tuple[bool, ...]:
        """Which demands a slide this way meets, the weightiest first."""
        scenario, table = self._twin.scenario, self._twin.config.table
        end = self._cube.xpos + _SLIDE * direction
        spot = replace(scenario.cube, x=float(end[0]), y=float(end[1]))
        reach = self._twin.arm.reach(apply(inverse(scenario.rig.base.matrix()), end))
        clutter = [thing.footprint for thing in scenario.conditions.clutter]
        return (
            spot.clear_of([scenario.plate, *clutter]),
            CUBE_REACH[0] <= reach <= CUBE_REACH[1],
            math.dist(end, self._tool.xpos) > 0.04,
            bool(np.abs(end[:2] - table.centre).max() <= table.size / 2 - CUBE_INSET),
            spot.clear_of(fixtures(self._twin.config, scenario.rig)),
        )

    def _cube_knocked(self) -> Script:
        """As by a finger whose hand is braced on the gripper; else the arm would be dragged."""
        delay, judge = self._rng.uniform(0.1, 0.5), self._twin.judge
        while True:
            yield from self._until(self._carried)
            yield from self._wait(delay)
            if self._carried():
                break
            delay /= 2  # the carry was over already
        self._fire()
        free_for, deadline = 0, self._data.time + _LONGEST_KNOCK
        while free_for < 3 and self._data.time < deadline:
            outward = self._tool.xmat.reshape(3, 3)[:, 2]
            # The finger's friction keeps the cube from squirting out sideways under its force.
            hand, cube = self._velocity(self._tool), self._data.joint(self._cube.name)
            cube.qvel[:3] = hand + shorten(cube.qvel[:3] - hand, _KNOCK_SPEED)
            self._push(outward, hand @ outward + _KNOCK_SPEED)
            force = self._cube.xfrc_applied[:3]
            lever = self._cube.xpos - self._tool.xipos
            self._tool.xfrc_applied[:] = -np.append(force, np.cross(lever, force))
            yield
            free_for = 0 if judge.held else free_for + 1
        self._cube.xfrc_applied[:] = self._tool.xfrc_applied[:] = 0

    def _slippery(self) -> Script:
        """How hard the jaws press depends on their gear, so that is read off the first grasp."""
        twin, model, cube = self._twin, self._model, self._model.body(self._cube.name)
        cube.inertia *= _SLICK_MASS / cube.mass
        cube.mass = _SLICK_MASS
        mujoco.mj_setConst(model, mujoco.MjData(model))
        jaw, on_arm, still = self._data.joint(JOINTS[GRIPPER]), twin.judge.arm_geoms, 0
        while still * TIMESTEP < _GRIPPED_FOR:
            yield
            contacts = self._data.contact
            touching = (contacts.geom == model.geom(self._cube.name).id).any(axis=1)
            rows = contacts.efc_address[touching & np.isin(contacts.geom, on_arm).any(axis=1)]
            squeeze = self._data.efc_force[rows[rows >= 0]].sum()
            still = (still + 1) * (squeeze > _LEAST_SQUEEZE and abs(jaw.qvel[0]) < _STANDING)
        model.geom_friction[on_arm, 0] = _SLICK_SHARE * _SLICK_MASS * GRAVITY / squeeze
        model.geom_priority[on_arm] = np.maximum(model.geom_priority[on_arm], 1)
        self._fire()

    def _perception_offset(self) -> Script:
        """A tilt and a shift that both carry the picture the same way."""
        self._twin.config.cameras.require("wrist")
        camera, heading = self._model.camera(WRIST_MOUNT), self._rng.uniform(-math.pi, math.pi)
        sideways, shift = np.array([math.cos(heading), math.sin(heading), 0]), np.zeros(3)
        mujoco.mju_rotVecQuat(shift, sideways * self._rng.uniform(0.008, 0.014), camera.quat)
        camera.pos += shift
        tilt = math.radians(self._rng.uniform(6, 10))
        mujoco.mju_quatIntegrate(camera.quat, np.cross(sideways, UP), tilt)
        self._fire()
        yield

    def _collision(self) -> Script:
        scenario, obstacle = self._twin.scenario, Obstacle(self._twin)
        plate = np.array([scenario.plate.x, scenario.plate.y])
        if self._rng.random() < 0.5 and math.dist(plate, self._cube.xpos[:2]) > 0.15:
            yield from self._until(self._carried)
        # Should the arm turn aside, the obstacle is put in its new way.
        while not obstacle.touched():
            obstacle.remove()
            yield from self._wait(self._rng.uniform(0.02, 0.15))
            yield from self._until(self._under_way)
            if obstacle.block(self._velocity(self._tool)):
                yield from self._until(obstacle.touched, _TOUCH_WITHIN)
        self._fire()
        yield from self._wait(_HAND_STAYS)
        obstacle.remove()

    def _under_way(self) -> bool:
        """The gripper makes for the cube, or with it for the plate, and has a way to go."""
        velocity, plate = self._velocity(self._tool), self._twin.scenario.plate
        if self._twin.judge.held:
            way = np.array([plate.x, plate.y, self._tool.xpos[2]]) - self._tool.xpos
        else:
            way = self._cube.xpos + 0.07 * UP - self._tool.xpos
        speed = length(velocity)
        return speed > _BRISK and velocity @ way > max(0.06, 0.7 * length(way)) * speed

    def _sag(self) -> Script:
        """The shoulder droops by the sampled angle at the farthest of cube, plate and mid-table.

        An elbow as weak could not raise the forearm at the planned speeds, and would be a jam.
        """
        twin, arm, scenario = self._twin, self._twin.arm, self._twin.scenario
        spots = [np.array([spot.x, spot.y, 0.06]) for spot in (scenario.cube, scenario.plate)]
        target = ik.ToolTarget(
            max(_OVER_THE_TABLE, *spots, key=arm.reach), 1.2, arm.level_roll, np.zeros(3)
        )
        load = abs(arm.gravity_torque(ik.nearest(arm, target, ik.Limits.of(arm)))[LIFT])
        stiffness = sts.stiffness(twin.config.arm.p_gain, scenario.rig.supply_v)
        stall = sts.stall_torque(scenario.rig.supply_v)
        droop = math.radians(self._rng.uniform(6.5, 8.5))
        borne = load * scenario.rig.mass_scale[LIFT:].mean()
        friction = scenario.rig.dry_friction[LIFT] + scenario.rig.load_friction[LIFT] * borne
        strength = borne / (load + droop * stiffness)
        twin.plant.refit(LIFT, float(max(strength, (borne + friction) / (_MOST_DUTY * stall))))
        twin.bus.servos[LIFT] = twin.plant.servos[LIFT]
        twin.advance(TIMESTEP)  # for it to read its encoder
        self._fire()
        yield

    def _gripper_timing(self) -> Script:
        servo = LateServo(self._twin.plant.servos[GRIPPER], self._rng.uniform(0.3, 0.7))
        servo.splice_into(self._twin.bus)
        jaw = self._data.joint(JOINTS[GRIPPER])
        while True:
            servo.pass_time(TIMESTEP, float(jaw.qvel[0]))
            if servo.late and self.fired_at is None:
                self._fire()
            yield
