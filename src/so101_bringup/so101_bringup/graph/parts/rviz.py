"""RViz, showing the arm, the scene and both cameras."""

from so101_bringup.graph.installed import require
from so101_bringup.graph.options import GraphOptions, NodeSpec
from so101_core.resources import resource


def nodes(options: GraphOptions) -> list[NodeSpec]:
    require("rviz:=true", "rviz2", "rviz_default_plugins", "robot_state_publisher")
    viewer = NodeSpec(
        "rviz",
        "rviz2",
        "rviz2",
        parameters={"use_sim_time": options.sim_time},
        arguments=("-d", str(resource("config/so101.rviz"))),
        may_end=True,
        renamed=False,
    )
    return [viewer]
