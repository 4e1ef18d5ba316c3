"""Frames that are drawn ahead, against those drawn when they are asked for."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from so101_sim.direct import EagerCamera, TwinCamera, TwinClock
from so101_sim.twin import Twin
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import sample_scenario


@pytest.mark.parametrize("delay", [0.0, 0.08])
def test_drawing_ahead_changes_no_pixel(config, delay):
    scenario = sample_scenario(config, profile_named("measured"), 3)
    flaws = replace(scenario.rig.wrist_camera, frame_delay_s=delay)
    scenario = replace(scenario, rig=replace(scenario.rig, wrist_camera=flaws))
    with closing(Twin(config, scenario)) as twin:
        clock, stamp = TwinClock(twin), 0.0
        with closing(EagerCamera(twin, "wrist", clock)) as eager:
            for number in range(10):
                twin.plant.put(np.full(6, 0.01 * number))
                twin.shutters["wrist"].covered = number == 5
                if number == 7:
                    dimmer = replace(scenario.conditions, brightness=0.5)
                    twin.restage(replace(scenario, conditions=dimmer))
                frame = eager.next_frame(stamp)
                plain = TwinCamera(twin, "wrist", clock).next_frame(stamp)
                assert frame.stamp == plain.stamp > stamp
                assert np.array_equal(frame.rgb, plain.rgb)
                stamp = frame.stamp
