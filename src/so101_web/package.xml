<?xml version="1.0"?>
<package format="3">
  <name>so101_web</name>
  <version>0.1.0</version>
  <description>The live page of the SO-101.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101</exec_depend>
  <exec_depend>so101_act</exec_depend>
  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_data</exec_depend>
  <exec_depend>so101_diagnostics</exec_depend>
  <exec_depend>so101_hardware</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_perception</exec_depend>
  <exec_depend>so101_pick_place</exec_depend>
  <exec_depend>so101_recorder</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>so101_sim</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-scipy</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
