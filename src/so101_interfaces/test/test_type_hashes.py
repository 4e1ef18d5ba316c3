"""Our declarations in fallback_msgs/ are the same types on the wire as Jazzy's."""

import json
import os

import pytest

pytestmark = pytest.mark.ros

# Of tf2_msgs 0.36.4, control_msgs 5.8.0 and apriltag_msgs 2.0.1.
JAZZY_HASHES = {
    "tf2_msgs/msg/TFMessage": (
        "RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"
    ),
    "control_msgs/action/FollowJointTrajectory": (
        "RIHS01_738ebcb7a2d7cfa42f9f1001cc99ce3a4383d1cfe508015d9be8485e4b1c66f6"
    ),
    "control_msgs/action/ParallelGripperCommand": (
        "RIHS01_adfd3c1ebe8abc38ebcc0e454b6423d291d4010dd5697d14eca5b9be4726ae18"
    ),
    "apriltag_msgs/msg/AprilTagDetectionArray": (
        "RIHS01_6016bfe513a7c741ccbdbc6419ed6c4cabfe5f11271a96555fbf26565c6b9826"
    ),
}


@pytest.mark.parametrize("type_name", JAZZY_HASHES)
def test_type_hash_equals_jazzys(type_name):
    index = pytest.importorskip("ament_index_python")
    if os.environ.get("ROS_DISTRO") != "jazzy":
        pytest.skip("the hashes are Jazzy's")
    package, _, path = type_name.partition("/")
    description = index.get_package_share_path(package) / f"{path}.json"

    hashes = json.loads(description.read_text())["type_hashes"]

    by_name = {entry["type_name"]: entry["hash_string"] for entry in hashes}
    assert by_name[type_name] == JAZZY_HASHES[type_name]
