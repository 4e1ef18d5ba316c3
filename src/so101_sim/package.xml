<?xml version="1.0"?>
<package format="3">
  <name>so101_sim</name>
  <version>0.1.0</version>
  <description>The SO-101's twin: MuJoCo behind virtual servos and cameras, and its judge.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>so101_core</exec_depend>
  <exec_depend>so101_hardware</exec_depend>
  <exec_depend>so101_interfaces</exec_depend>
  <exec_depend>so101_perception</exec_depend>
  <exec_depend>so101_ros</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <exec_depend>libosmesa6-dev</exec_depend>
  <exec_depend>opengl</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <!-- What comes from PyPI is in setup.py, under install_requires. -->

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
