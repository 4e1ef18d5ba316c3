<?xml version="1.0"?>
<package format="3">
  <name>so101_core</name>
  <version>0.1.0</version>
  <description>Frames, kinematics, trajectories, configuration, errors and ports for the SO-101.</description>
  <maintainer email="maintainers@users.noreply.so101.example">so101 maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <!-- What comes from PyPI is in setup.py, under install_requires. -->

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
