"""config/moveit/ against the URDFs and our own configuration. Needs no MoveIt."""

import itertools
import xml.etree.ElementTree as ET

import pytest

from so101_core.joints import ARM_JOINTS, JOINTS
from so101_core.kinematics import load_model
from so101_moveit.settings import GROUP, moveit_parameters, neighbours

pytestmark = pytest.mark.parametrize("name", ["so101", "so100"])


def srdf(name):
    return ET.fromstring(moveit_parameters(name)["robot_description_semantic"])


def test_the_arm_group_is_the_five_joints_in_our_order(name):
    urdf = ET.fromstring(moveit_parameters(name)["robot_description"])
    assert srdf(name).get("name") == urdf.get("name") == name
    chain = srdf(name).find(f"group[@name='{GROUP}']/chain")
    by_child = {joint.child: joint for joint in load_model(name).description.joints.values()}
    link, joints = chain.get("tip_link"), []
    while link != chain.get("base_link"):
        joints.insert(0, by_child[link])
        link = by_child[link].parent
    assert [joint.name for joint in joints if joint.limits] == list(ARM_JOINTS)


def test_only_neighbouring_links_may_touch(name):
    model = load_model(name)
    solid = [link.name for link in model.description.links.values() if link.boxes]
    expected = {
        frozenset((a, b))
        for a, b in itertools.combinations(solid, 2)
        if abs(model.mounts[a][0] - model.mounts[b][0]) <= 1
    }
    assert set(map(frozenset, neighbours(name))) == expected


def test_named_poses_are_the_configured_ones_and_within_the_limits(name, config):
    poses = {
        state.get("name"): {joint.get("name"): float(joint.get("value")) for joint in state}
        for state in srdf(name).findall("group_state")
    }
    assert poses["home"] == dict(zip(ARM_JOINTS, config.arm.home, strict=True))
    assert poses["open"] == {"gripper": config.pick.jaw_opening}
    for joint, angle in (item for pose in poses.values() for item in pose.items()):
        low, high = load_model(name).description.joints[joint].limits
        assert low <= angle <= high


def test_the_limits_are_the_configured_ones(name, config):
    limits = moveit_parameters(name)["robot_description_planning"]["joint_limits"]
    assert list(limits) == list(JOINTS)
    assert {(limit["max_velocity"], limit["max_acceleration"]) for limit in limits.values()} == {
        (config.arm.speed, config.arm.acceleration)
    }


def test_the_controllers_are_the_drivers_actions(name):
    pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
    from so101_ros.arm import FOLLOW_ACTION, GRIPPER_ACTION

    manager = moveit_parameters(name)["moveit_simple_controller_manager"]
    actions = {
        f"{controller}/{manager[controller]['action_ns']}": manager[controller]["joints"]
        for controller in manager["controller_names"]
    }
    assert actions == {FOLLOW_ACTION: list(ARM_JOINTS), GRIPPER_ACTION: ["gripper"]}
