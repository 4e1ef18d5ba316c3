"""Sends a real arm's recorded goals to the twin's servos, and reads where its joints go."""

from dataclasses import dataclass, replace

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import MIDDLE
from so101_hardware.dynamics_file import Dynamics
from so101_sim.world.plant import Plant
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario
from so101_sim.world.scene_mjcf import TIMESTEP, build_model

_ON_A_TABLE = 0.3  # the friction of printed plastic; assumed


@dataclass(frozen=True)
class Log:
    """One episode of the five arm joints, in radians. Each row was read, and then sent."""

    period: float
    goals: Array
    angles: Array
    p_gains: Array
    d_gains: Array


def play(
    config: Config, arm: Dynamics, log: Log, travel: Array, table: float | None = None
) -> Array:
    """The angles of an `ideal` twin with these dynamics. Of the log's, it gets only the first.

    `travel` holds each joint's lower stop, and each one's upper. The arm meets nothing but a table
    at this height, if one is given, since a log does not say what lay about.
    """
    config = config.changed("table", height=config.table.height if table is None else table)
    scenario = sample_scenario(config, replace(PROFILES["ideal"], arm=arm), 0)
    scenario = replace(scenario, conditions=replace(scenario.conditions, jaw_friction=_ON_A_TABLE))
    model = build_model(config, config.arm.nominal, scenario)
    model.geom_conaffinity[:] = model.geom("cube").contype[:] = 0
    model.geom("table").conaffinity[:] = table is not None
    plant = Plant(model, config.arm.nominal, scenario)
    plant.put(np.append(log.angles[0], 0.0))
    plant.step()
    servos = plant.servos[: len(ARM_JOINTS)]
    for index, servo in enumerate(servos):
        model.joint(ARM_JOINTS[index]).range = travel[:, index]
        settings = {
            sts.MIN_POSITION: 0,
            sts.MAX_POSITION: sts.TICKS - 1,
            sts.P_GAIN: log.p_gains[index],
            sts.D_GAIN: log.d_gains[index],
            sts.ACCELERATION: sts.FASTEST_RAMP,
        }
        for register, value in settings.items():
            servo.write(register.address, register.encode(int(value)))
    rows, steps = [], 0
    for number, goals in enumerate(
        np.rint(log.goals.clip(*travel) / sts.TICK).astype(int).tolist()
    ):
        rows.append([servo.position() - MIDDLE for servo in servos])
        for servo, goal in zip(servos, goals, strict=True):
            servo.write(sts.GOAL_POSITION.address, sts.GOAL_POSITION.encode(MIDDLE + goal))
        while (steps + 0.5) * TIMESTEP < (number + 1) * log.period:
            plant.step()
            steps += 1
    return np.array(rows) * sts.TICK
