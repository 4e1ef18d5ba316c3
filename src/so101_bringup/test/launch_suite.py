"""For launch_test: the scenarios on a graph that sim.launch.py has started.

launch_test src/so101_bringup/test/launch_suite.py control:=ros2_control
"""

import os
import sys
import unittest
from contextlib import ExitStack
from pathlib import Path

import launch_testing
import numpy as np
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_testing.actions import ReadyToTest

sys.path.insert(0, str(Path(__file__).parent))

import graph_scenarios as scenarios

from so101.ros.client import connected
from so101_bringup.graph.nodes import START_TIME
from so101_bringup.graph.private import private_domain
from so101_core.config import load_config
from so101_core.resources import resource

# The client outlives the graph, to see where the arm ends.
LASTING = ExitStack()
STATE = {}


def generate_test_description():
    os.environ["ROS_DOMAIN_ID"] = str(LASTING.enter_context(private_domain()))
    graph = IncludeLaunchDescription(str(resource("launch/sim.launch.py")))
    return LaunchDescription([graph, ReadyToTest()])


class Running(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        client = LASTING.enter_context(connected(sim_time=True))
        client.wait_until_ready(START_TIME)
        STATE["probe"] = cls.probe = scenarios.GraphProbe(client)

    def setUp(self):
        self.probe.reset()

    def test_1_a_cancel(self):
        scenarios.a_cancel(self.probe)

    def test_2_a_gripper_fault(self):
        scenarios.a_gripper_fault(self.probe)

    def test_3_a_pick(self):
        scenarios.a_pick(self.probe)


@launch_testing.post_shutdown_test()
class Ended(unittest.TestCase):
    def test_a_clean_shutdown(self, proc_info, proc_output):
        with LASTING:
            launch_testing.asserts.assertExitCodes(proc_info)
            log = "".join(event.text.decode(errors="replace") for event in proc_output)
            joints = np.array(STATE["probe"].driver_states[-1].position)
            scenarios.a_clean_shutdown(log, joints, load_config().arm.park)
