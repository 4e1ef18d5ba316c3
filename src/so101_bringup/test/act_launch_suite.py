"""For launch_test: act.launch.py, beside a twin's graph that has no act node of its own.

launch_test src/so101_bringup/test/act_launch_suite.py checkpoint:=DIR
"""

import os
import unittest
from contextlib import ExitStack

import launch_testing
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_testing.actions import ReadyToTest

from so101.ros.client import connected
from so101_act.rollout.request import RolloutRequest
from so101_bringup.graph.nodes import START_TIME
from so101_bringup.graph.private import private_domain
from so101_core.resources import resource

LASTING = ExitStack()


def generate_test_description():
    def included(name, **arguments):
        path = str(resource(f"launch/{name}.launch.py"))
        return IncludeLaunchDescription(path, launch_arguments=arguments.items())

    os.environ["ROS_DOMAIN_ID"] = str(LASTING.enter_context(private_domain()))
    graph, policy = (
        included("sim", profile="ideal", act="false"),
        included("act", use_sim_time="true"),
    )
    return LaunchDescription([graph, policy, ReadyToTest()])


class Running(unittest.TestCase):
    def test_the_launched_checkpoint_moves_the_arm(self):
        with connected(sim_time=True) as client:
            client.wait_until_ready(START_TIME)
            assert client.get_node_names().count("act") == 1
            assert "followed" in client.run_policy(
                RolloutRequest(seconds=1.5, gentle=True), {}, print
            )


@launch_testing.post_shutdown_test()
class Ended(unittest.TestCase):
    def test_a_clean_shutdown(self, proc_info):
        with LASTING:
            launch_testing.asserts.assertExitCodes(proc_info)
