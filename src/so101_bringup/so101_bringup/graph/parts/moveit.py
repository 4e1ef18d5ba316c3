"""The moveit node, which plans pick_place's free moves."""

from so101_bringup.graph.installed import require
from so101_bringup.graph.options import GraphOptions, NodeSpec

_PACKAGES = (
    "moveit_py",
    "moveit_planners_ompl",
    "moveit_kinematics",
    "moveit_simple_controller_manager",
)


def nodes(options: GraphOptions) -> list[NodeSpec]:
    require("planner:=moveit", *_PACKAGES)
    # It stamps nothing and waits for nothing, so it needs no clock.
    return [options.our_node("moveit", "so101_moveit", "ros.moveit_node", use_sim_time=False)]
