<?xml version="1.0"?>
<!--
  The SO-100 follower with a wrist camera, in boxes. Names, joint directions and the frames of
  base_link and gripper_frame_link are those of so101.urdf.

  Lengths, masses and shapes follow TheRobotStudio's so100 model, whose angles are:
    shoulder_pan = -ours          shoulder_lift = ours + 1.8     elbow_flex = ours - pi/2
    wrist_flex = ours + 1 - pi/2  wrist_roll = ours              gripper = ours
  Calibration makes zero the middle of the swept range: upper arm upright, forearm and gripper
  level. The limits of shoulder_lift and wrist_flex are where the parts meet, evenly about that
  pose; the maker's are round figures whose middle is 3 and 5 degrees off it. wrist_roll is not
  swept: hold the moving jaw on top while calibrating.

  Assumed: the camera and its mount (the SO-101's, in the same place on the gripper's servo), the
  base's mass, and the travel of wrist_roll, which is kept off the encoder's seam.
-->
<robot name="so100">
  <material name="printed"><color rgba="1 0.82 0.12 1"/></material>
  <material name="servo"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="base_link">
    <inertial>
      <origin xyz="0.01372 0 0.03348"/><mass value="0.147"/>
      <inertia ixx="0.0001147" iyy="0.0001361" izz="0.0001304" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="foot"><origin xyz="0.014 0 0.0056"/><geometry><box size="0.072 0.096 0.016"/></geometry><material name="printed"/></visual>
    <collision name="foot"><origin xyz="0.014 0 0.0056"/><geometry><box size="0.072 0.096 0.016"/></geometry></collision>
    <visual name="toe"><origin xyz="0.0573 0 0.0056"/><geometry><box size="0.0146 0.068 0.016"/></geometry><material name="printed"/></visual>
    <collision name="toe"><origin xyz="0.0573 0 0.0056"/><geometry><box size="0.0146 0.068 0.016"/></geometry></collision>
    <visual name="column"><origin xyz="-0.0035 0 0.0416"/><geometry><box size="0.047 0.045 0.056"/></geometry><material name="printed"/></visual>
    <collision name="column"><origin xyz="-0.0035 0 0.0416"/><geometry><box size="0.047 0.045 0.056"/></geometry></collision>
    <visual name="board"><origin xyz="-0.02915 0 0.06"/><geometry><box size="0.0043 0.051 0.042"/></geometry><material name="printed"/></visual>
    <collision name="board"><origin xyz="-0.02915 0 0.06"/><geometry><box size="0.0043 0.051 0.042"/></geometry></collision>
    <visual name="pan_servo"><origin xyz="0.03625 0 0.044"/><geometry><box size="0.0325 0.03 0.032"/></geometry><material name="servo"/></visual>
    <collision name="pan_servo"><origin xyz="0.03625 0 0.044"/><geometry><box size="0.0325 0.03 0.032"/></geometry></collision>
  </link>

  <link name="shoulder_link">
    <inertial>
      <origin xyz="-0.03109 -9e-05 -0.0108"/><mass value="0.1192"/>
      <inertia ixx="3.14e-05" iyy="5.94e-05" izz="5.9e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="yoke"><origin xyz="-0.0354 0 0.0179"/><geometry><box size="0.0245 0.044 0.056"/></geometry><material name="printed"/></visual>
    <collision name="yoke"><origin xyz="-0.0354 0 0.0179"/><geometry><box size="0.0245 0.044 0.056"/></geometry></collision>
    <visual name="yoke_top"><origin xyz="-0.0057 0 -0.0061"/><geometry><box size="0.035 0.024 0.013"/></geometry><material name="printed"/></visual>
    <collision name="yoke_top"><origin xyz="-0.0057 0 -0.0061"/><geometry><box size="0.035 0.024 0.013"/></geometry></collision>
    <visual name="lift_holder"><origin xyz="-0.0322 0 -0.0241"/><geometry><box size="0.0371 0.0524 0.028"/></geometry><material name="printed"/></visual>
    <collision name="lift_holder"><origin xyz="-0.0322 0 -0.0241"/><geometry><box size="0.0371 0.0524 0.028"/></geometry></collision>
    <visual name="lift_servo"><origin xyz="-0.0306 0 -0.0513"/><geometry><box size="0.0248 0.0396 0.0263"/></geometry><material name="servo"/></visual>
    <collision name="lift_servo"><origin xyz="-0.0306 0 -0.0513"/><geometry><box size="0.0248 0.0396 0.0263"/></geometry></collision>
  </link>

  <link name="upper_arm_link">
    <inertial>
      <origin xyz="-0.07018 -0.0031 -2e-05"/><mass value="0.1624"/>
      <inertia ixx="0.0001672" iyy="7.02e-05" izz="0.0002133" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="upper_beam"><origin xyz="-0.0873 0 0"/><geometry><box size="0.0858 0.024 0.06"/></geometry><material name="printed"/></visual>
    <collision name="upper_beam"><origin xyz="-0.0873 0 0"/><geometry><box size="0.0858 0.024 0.06"/></geometry></collision>
    <visual name="upper_fork_a"><origin xyz="-0.0162 0 -0.0275"/><geometry><box size="0.0563 0.024 0.015"/></geometry><material name="printed"/></visual>
    <collision name="upper_fork_a"><origin xyz="-0.0162 0 -0.0275"/><geometry><box size="0.0563 0.024 0.015"/></geometry></collision>
    <visual name="upper_fork_b"><origin xyz="-0.0162 0 0.0275"/><geometry><box size="0.0563 0.024 0.015"/></geometry><material name="printed"/></visual>
    <collision name="upper_fork_b"><origin xyz="-0.0162 0 0.0275"/><geometry><box size="0.0563 0.024 0.015"/></geometry></collision>
    <visual name="elbow_servo"><origin xyz="-0.1126 -0.0251 0"/><geometry><box size="0.0248 0.0262 0.0396"/></geometry><material name="servo"/></visual>
    <collision name="elbow_servo"><origin xyz="-0.1126 -0.0251 0"/><geometry><box size="0.0248 0.0262 0.0396"/></geometry></collision>
  </link>

  <link name="lower_arm_link">
    <inertial>
      <origin xyz="-0.0768 0.00138 -0.0034"/><mass value="0.148"/>
      <inertia ixx="4.84e-05" iyy="0.0001077" izz="0.0001388" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="lower_beam"><origin xyz="-0.0676 0 -0.0025"/><geometry><box size="0.046 0.024 0.055"/></geometry><material name="printed"/></visual>
    <collision name="lower_beam"><origin xyz="-0.0676 0 -0.0025"/><geometry><box size="0.046 0.024 0.055"/></geometry></collision>
    <visual name="lower_fork_a"><origin xyz="-0.0163 0 -0.0275"/><geometry><box size="0.0566 0.024 0.015"/></geometry><material name="printed"/></visual>
    <collision name="lower_fork_a"><origin xyz="-0.0163 0 -0.0275"/><geometry><box size="0.0566 0.024 0.015"/></geometry></collision>
    <visual name="lower_fork_b"><origin xyz="-0.0163 0 0.021"/><geometry><box size="0.0566 0.024 0.008"/></geometry><material name="printed"/></visual>
    <collision name="lower_fork_b"><origin xyz="-0.0163 0 0.021"/><geometry><box size="0.0566 0.024 0.008"/></geometry></collision>
    <visual name="flex_holder"><origin xyz="-0.1046 0.0035 0"/><geometry><box size="0.028 0.0369 0.0522"/></geometry><material name="printed"/></visual>
    <collision name="flex_holder"><origin xyz="-0.1046 0.0035 0"/><geometry><box size="0.028 0.0369 0.0522"/></geometry></collision>
    <visual name="flex_servo"><origin xyz="-0.1318 0.0052 0"/><geometry><box size="0.0265 0.0248 0.0396"/></geometry><material name="servo"/></visual>
    <collision name="flex_servo"><origin xyz="-0.1318 0.0052 0"/><geometry><box size="0.0265 0.0248 0.0396"/></geometry></collision>
  </link>

  <link name="wrist_link">
    <inertial>
      <origin xyz="2e-05 -0.03523 -0.00853"/><mass value="0.0661"/>
      <inertia ixx="1.95e-05" iyy="2.39e-05" izz="3.45e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="wrist_fork_a"><origin xyz="0 -0.0053 -0.0276"/><geometry><box size="0.024 0.0347 0.0152"/></geometry><material name="printed"/></visual>
    <collision name="wrist_fork_a"><origin xyz="0 -0.0053 -0.0276"/><geometry><box size="0.024 0.0347 0.0152"/></geometry></collision>
    <visual name="wrist_fork_b"><origin xyz="0 -0.0053 0.0228"/><geometry><box size="0.024 0.0347 0.0095"/></geometry><material name="printed"/></visual>
    <collision name="wrist_fork_b"><origin xyz="0 -0.0053 0.0228"/><geometry><box size="0.024 0.0347 0.0095"/></geometry></collision>
    <visual name="roll_holder"><origin xyz="0 -0.0414 -0.0056"/><geometry><box size="0.032 0.0374 0.0592"/></geometry><material name="printed"/></visual>
    <collision name="roll_holder"><origin xyz="0 -0.0414 -0.0056"/><geometry><box size="0.032 0.0374 0.0592"/></geometry></collision>
  </link>

  <link name="gripper_link">
    <inertial>
      <origin xyz="-0.00552 0.00048 -0.02802"/><mass value="0.093"/>
      <inertia ixx="5.03e-05" iyy="2.73e-05" izz="4.64e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="palm"><origin xyz="-0.0152 0 -0.022"/><geometry><box size="0.04 0.048 0.032"/></geometry><material name="printed"/></visual>
    <collision name="palm"><origin xyz="-0.0152 0 -0.022"/><geometry><box size="0.04 0.048 0.032"/></geometry></collision>
    <visual name="gripper_servo"><origin xyz="0.0176 0 -0.0244"/><geometry><box size="0.0256 0.0396 0.0248"/></geometry><material name="servo"/></visual>
    <collision name="gripper_servo"><origin xyz="0.0176 0 -0.0244"/><geometry><box size="0.0256 0.0396 0.0248"/></geometry></collision>
    <visual name="fixed_jaw_root"><origin xyz="-0.0251 0 -0.0422"/><geometry><box size="0.0202 0.0284 0.0084"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_root"><origin xyz="-0.0251 0 -0.0422"/><geometry><box size="0.0202 0.0284 0.0084"/></geometry></collision>
    <visual name="fixed_jaw_4"><origin xyz="-0.02215 0 -0.0564"/><geometry><box size="0.0177 0.0198 0.02"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_4"><origin xyz="-0.02215 0 -0.0564"/><geometry><box size="0.0177 0.0198 0.02"/></geometry></collision>
    <visual name="fixed_jaw_3"><origin xyz="-0.01765 0 -0.0764"/><geometry><box size="0.0121 0.0158 0.02"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_3"><origin xyz="-0.01765 0 -0.0764"/><geometry><box size="0.0121 0.0158 0.02"/></geometry></collision>
    <visual name="fixed_jaw_2"><origin xyz="-0.01405 0 -0.0914"/><geometry><box size="0.0083 0.0132 0.01"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_2"><origin xyz="-0.01405 0 -0.0914"/><geometry><box size="0.0083 0.0132 0.01"/></geometry></collision>
    <visual name="fixed_jaw_pad"><origin xyz="-0.01155 0 -0.0999"/><geometry><box size="0.0073 0.01 0.007"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_pad"><origin xyz="-0.01155 0 -0.0999"/><geometry><box size="0.0073 0.01 0.007"/></geometry></collision>
    <visual name="fixed_jaw_tip"><origin xyz="-0.01065 0 -0.1049"/><geometry><box size="0.0055 0.0056 0.003"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_tip"><origin xyz="-0.01065 0 -0.1049"/><geometry><box size="0.0055 0.0056 0.003"/></geometry></collision>
  </link>

  <link name="moving_jaw_so101_v1_link">
    <inertial>
      <origin xyz="-0.00162 -0.03035 0.00045"/><mass value="0.0202"/>
      <inertia ixx="1.113e-05" iyy="9e-06" izz="3e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="moving_jaw_hinge"><origin xyz="-0.0005 -0.006 0"/><geometry><box size="0.019 0.032 0.046"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_hinge"><origin xyz="-0.0005 -0.006 0"/><geometry><box size="0.019 0.032 0.046"/></geometry></collision>
    <visual name="moving_jaw_4"><origin xyz="-0.0008 -0.032 0"/><geometry><box size="0.015 0.02 0.0194"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_4"><origin xyz="-0.0008 -0.032 0"/><geometry><box size="0.015 0.02 0.0194"/></geometry></collision>
    <visual name="moving_jaw_3"><origin xyz="-0.0019 -0.052 0"/><geometry><box size="0.0128 0.02 0.0158"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_3"><origin xyz="-0.0019 -0.052 0"/><geometry><box size="0.0128 0.02 0.0158"/></geometry></collision>
    <visual name="moving_jaw_2"><origin xyz="-0.00515 -0.067 0"/><geometry><box size="0.0103 0.01 0.0132"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_2"><origin xyz="-0.00515 -0.067 0"/><geometry><box size="0.0103 0.01 0.0132"/></geometry></collision>
    <visual name="moving_jaw_pad"><origin xyz="-0.0082 -0.0755 0"/><geometry><box size="0.0082 0.007 0.01"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_pad"><origin xyz="-0.0082 -0.0755 0"/><geometry><box size="0.0082 0.007 0.01"/></geometry></collision>
    <visual name="moving_jaw_tip"><origin xyz="-0.00945 -0.0805 0"/><geometry><box size="0.0057 0.003 0.0056"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_tip"><origin xyz="-0.00945 -0.0805 0"/><geometry><box size="0.0057 0.003 0.0056"/></geometry></collision>
  </link>

  <link name="wrist_camera_mount_link">
    <inertial>
      <origin xyz="0 0.05 -0.036"/><mass value="0.012"/>
      <inertia ixx="4e-06" iyy="2e-06" izz="5e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="camera_bracket"><origin xyz="-0.001 0.0355 -0.03"/><geometry><box size="0.022 0.023 0.004"/></geometry><material name="printed"/></visual>
    <collision name="camera_bracket"><origin xyz="-0.001 0.0355 -0.03"/><geometry><box size="0.022 0.023 0.004"/></geometry></collision>
    <visual name="camera_plate"><origin xyz="-0.001 0.061 -0.039" rpy="-0.57 0 0"/><geometry><box size="0.041 0.042 0.004"/></geometry><material name="printed"/></visual>
    <collision name="camera_plate"><origin xyz="-0.001 0.061 -0.039" rpy="-0.57 0 0"/><geometry><box size="0.041 0.042 0.004"/></geometry></collision>
    <visual name="camera_board"><origin xyz="0 0.0635 -0.0355" rpy="-0.57 0 0"/><geometry><box size="0.032 0.032 0.005"/></geometry><material name="servo"/></visual>
    <collision name="camera_board"><origin xyz="0 0.0635 -0.0355" rpy="-0.57 0 0"/><geometry><box size="0.032 0.032 0.005"/></geometry></collision>
  </link>

  <link name="gripper_frame_link"/>
  <link name="wrist_camera_optical_frame"/>

  <joint name="shoulder_pan" type="revolute">
    <parent link="base_link"/><child link="shoulder_link"/>
    <origin xyz="0.0388353 0 0.0624" rpy="3.14159265 0 3.14159265"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" effort="1.91" velocity="4"/>
  </joint>

  <joint name="shoulder_lift" type="revolute">
    <parent link="shoulder_link"/><child link="upper_arm_link"/>
    <origin xyz="-0.0306 0 -0.0542" rpy="-1.57079633 -1.57079633 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.76" upper="1.76" effort="1.91" velocity="4"/>
  </joint>

  <joint name="elbow_flex" type="revolute">
    <parent link="upper_arm_link"/><child link="lower_arm_link"/>
    <origin xyz="-0.11257 -0.028 0" rpy="0 0 1.57079633"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.5708" upper="1.5708" effort="1.91" velocity="4"/>
  </joint>

  <joint name="wrist_flex" type="revolute">
    <parent link="lower_arm_link"/><child link="wrist_link"/>
    <origin xyz="-0.1349 0.0052 0" rpy="0 0 -1.57079633"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.76" upper="1.76" effort="1.91" velocity="4"/>
  </joint>

  <joint name="wrist_roll" type="revolute">
    <parent link="wrist_link"/><child link="gripper_link"/>
    <origin xyz="0 -0.0601 0" rpy="1.57079633 0 3.14159265"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" effort="1.91" velocity="4"/>
  </joint>

  <joint name="gripper" type="revolute">
    <parent link="gripper_link"/><child link="moving_jaw_so101_v1_link"/>
    <origin xyz="0.0202 0 -0.0244" rpy="1.57079633 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.2" upper="2" effort="1.91" velocity="4"/>
  </joint>

  <joint name="gripper_frame_joint" type="fixed">
    <parent link="gripper_link"/><child link="gripper_frame_link"/>
    <origin xyz="-0.0079 0 -0.1001" rpy="0 3.14159265 0"/>
  </joint>

  <joint name="wrist_camera_mount_joint" type="fixed">
    <parent link="gripper_link"/><child link="wrist_camera_mount_link"/>
    <origin xyz="0 0 -0.001" rpy="0 0 0"/>
  </joint>

  <joint name="wrist_camera_joint" type="fixed">
    <parent link="wrist_camera_mount_link"/><child link="wrist_camera_optical_frame"/>
    <origin xyz="0 0.055 -0.045" rpy="2.57159265 0 0"/>
  </joint>
</robot>
