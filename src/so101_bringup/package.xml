<?xml version="1.0"?>
<package format="3">
  <name>so101_bringup</name>
  <version>0.1.0</version>
  <description>The SO-101's graph, command line, launch files, configuration and URDF.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101</exec_depend>
  <exec_depend>so101_act</exec_depend>
  <exec_depend>so101_calibration</exec_depend>
  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_data</exec_depend>
  <exec_depend>so101_diagnostics</exec_depend>
  <exec_depend>so101_eval</exec_depend>
  <exec_depend>so101_hardware</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_moveit</exec_depend>
  <exec_depend>so101_pbvs</exec_depend>
  <exec_depend>so101_perception</exec_depend>
  <exec_depend>so101_pick_place</exec_depend>
  <exec_depend>so101_recorder</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>so101_sim</exec_depend>
  <exec_depend>so101_web</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>

  <!-- For control:=ros2_control, detector:=apriltag_ros and rviz:=true. -->
  <exec_depend>controller_manager</exec_depend>
  <exec_depend>joint_state_broadcaster</exec_depend>
  <exec_depend>joint_state_topic_hardware_interface</exec_depend>
  <exec_depend>joint_trajectory_controller</exec_depend>
  <exec_depend>apriltag_ros</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>rviz_default_plugins</exec_depend>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <!-- What comes from PyPI is in setup.py, under install_requires. -->

  <test_depend>geometry_msgs</test_depend>
  <test_depend>std_srvs</test_depend>
  <test_depend>apriltag_msgs</test_depend>
  <test_depend>builtin_interfaces</test_depend>
  <test_depend>control_msgs</test_depend>
  <test_depend>diagnostic_msgs</test_depend>
  <test_depend>launch_testing</test_depend>
  <test_depend>moveit_msgs</test_depend>
  <test_depend>nav_msgs</test_depend>
  <test_depend>rclpy</test_depend>
  <test_depend>sensor_msgs</test_depend>
  <test_depend>shape_msgs</test_depend>
  <test_depend>std_msgs</test_depend>
  <test_depend>tf2_msgs</test_depend>
  <test_depend>trajectory_msgs</test_depend>
  <test_depend>visualization_msgs</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>
  <test_depend>python3-serial</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
