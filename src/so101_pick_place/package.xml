<?xml version="1.0"?>
<package format="3">
  <name>so101_pick_place</name>
  <version>0.1.0</version>
  <description>The SO-101's grasp planner and pick-and-place action server.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_hardware</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_pbvs</exec_depend>
  <exec_depend>so101_perception</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>

  <exec_depend>python3-numpy</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
