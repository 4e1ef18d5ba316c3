<?xml version="1.0"?>
<package format="3">
  <name>so101_hardware</name>
  <version>0.1.0</version>
  <description>The SO-101's servo bus and its driver.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>action_msgs</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <!-- What comes from PyPI is in setup.py, under install_requires. -->

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
