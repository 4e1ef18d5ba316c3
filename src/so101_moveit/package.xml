<?xml version="1.0"?>
<package format="3">
  <name>so101_moveit</name>
  <version>0.1.0</version>
  <description>Plans the SO-101's free moves with MoveIt.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>moveit_kinematics</exec_depend>
  <exec_depend>moveit_msgs</exec_depend>
  <exec_depend>moveit_planners_ompl</exec_depend>
  <exec_depend>moveit_py</exec_depend>
  <exec_depend>moveit_simple_controller_manager</exec_depend>
  <exec_depend>shape_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
