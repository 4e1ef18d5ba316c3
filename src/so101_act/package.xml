<?xml version="1.0"?>
<package format="3">
  <name>so101_act</name>
  <version>0.1.0</version>
  <description>Trains and runs ACT policies.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_hardware</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_data</exec_depend>
  <exec_depend>so101_perception</exec_depend>
  <exec_depend>so101_recorder</exec_depend>
  <exec_depend>so101_ros</exec_depend>

  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <!-- What comes from PyPI is in setup.py, under install_requires. -->

  <test_depend>sensor_msgs</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
