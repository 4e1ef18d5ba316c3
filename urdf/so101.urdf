<?xml version="1.0"?>
<!--
  The SO-101 follower with the standard wrist camera, in boxes. Kinematics, collision checks, the
  twin and RViz all read this file.

  Link frames, joint zeros (mid-range) and masses follow TheRobotStudio's so101_new_calib model;
  the camera's place follows MuJoCo Menagerie's. The jaws keep the real parts' stepped inner faces,
  so that a cube touches the pads near the tips and nothing else.

  gripper_frame_link lies on the fixed jaw's pad: z points out past the fingertips, y toward the
  camera, and the moving jaw is on its -x side.
-->
<robot name="so101">
  <material name="printed"><color rgba="1 0.82 0.12 1"/></material>
  <material name="servo"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="base_link">
    <inertial>
      <origin xyz="0.01372 0 0.03348"/><mass value="0.147"/>
      <inertia ixx="0.0001147" iyy="0.0001361" izz="0.0001304" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="foot"><origin xyz="0.014 0 0.0063"/><geometry><box size="0.072 0.096 0.0174"/></geometry><material name="printed"/></visual>
    <collision name="foot"><origin xyz="0.014 0 0.0063"/><geometry><box size="0.072 0.096 0.0174"/></geometry></collision>
    <visual name="toe"><origin xyz="0.0573 0 0.0063"/><geometry><box size="0.0146 0.072 0.0174"/></geometry><material name="printed"/></visual>
    <collision name="toe"><origin xyz="0.0573 0 0.0063"/><geometry><box size="0.0146 0.072 0.0174"/></geometry></collision>
    <visual name="column"><origin xyz="-0.0065 0 0.0423"/><geometry><box size="0.049 0.05 0.0546"/></geometry><material name="printed"/></visual>
    <collision name="column"><origin xyz="-0.0065 0 0.0423"/><geometry><box size="0.049 0.05 0.0546"/></geometry></collision>
    <visual name="pan_servo"><origin xyz="0.0345 0 0.044"/><geometry><box size="0.033 0.026 0.034"/></geometry><material name="servo"/></visual>
    <collision name="pan_servo"><origin xyz="0.0345 0 0.044"/><geometry><box size="0.033 0.026 0.034"/></geometry></collision>
  </link>

  <link name="shoulder_link">
    <inertial>
      <origin xyz="-0.03076 0 -0.02527"/><mass value="0.1"/>
      <inertia ixx="8.38e-05" iyy="8.1e-05" izz="2.4e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="yoke"><origin xyz="-0.0353 0 0.018"/><geometry><box size="0.0246 0.04 0.056"/></geometry><material name="printed"/></visual>
    <collision name="yoke"><origin xyz="-0.0353 0 0.018"/><geometry><box size="0.0246 0.04 0.056"/></geometry></collision>
    <visual name="yoke_top"><origin xyz="-0.0055 0 -0.005"/><geometry><box size="0.035 0.024 0.01"/></geometry><material name="printed"/></visual>
    <collision name="yoke_top"><origin xyz="-0.0055 0 -0.005"/><geometry><box size="0.035 0.024 0.01"/></geometry></collision>
    <visual name="lift_holder"><origin xyz="-0.0315 0.0005 -0.024"/><geometry><box size="0.037 0.051 0.028"/></geometry><material name="printed"/></visual>
    <collision name="lift_holder"><origin xyz="-0.0315 0.0005 -0.024"/><geometry><box size="0.037 0.051 0.028"/></geometry></collision>
    <visual name="lift_servo"><origin xyz="-0.0304 0 -0.0512"/><geometry><box size="0.0248 0.0396 0.0264"/></geometry><material name="servo"/></visual>
    <collision name="lift_servo"><origin xyz="-0.0304 0 -0.0512"/><geometry><box size="0.0248 0.0396 0.0264"/></geometry></collision>
  </link>

  <link name="upper_arm_link">
    <inertial>
      <origin xyz="-0.08985 -0.00838 0.01841"/><mass value="0.103"/>
      <inertia ixx="4.08e-05" iyy="0.0001473" izz="0.0001425" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="upper_beam"><origin xyz="-0.0875 0 0.019"/><geometry><box size="0.085 0.024 0.052"/></geometry><material name="printed"/></visual>
    <collision name="upper_beam"><origin xyz="-0.0875 0 0.019"/><geometry><box size="0.085 0.024 0.052"/></geometry></collision>
    <visual name="upper_fork_a"><origin xyz="-0.0165 0 -0.00775"/><geometry><box size="0.057 0.024 0.0115"/></geometry><material name="printed"/></visual>
    <collision name="upper_fork_a"><origin xyz="-0.0165 0 -0.00775"/><geometry><box size="0.057 0.024 0.0115"/></geometry></collision>
    <visual name="upper_fork_b"><origin xyz="-0.0165 0 0.0445"/><geometry><box size="0.057 0.024 0.011"/></geometry><material name="printed"/></visual>
    <collision name="upper_fork_b"><origin xyz="-0.0165 0 0.0445"/><geometry><box size="0.057 0.024 0.011"/></geometry></collision>
    <visual name="elbow_servo"><origin xyz="-0.1125 -0.0251 0.0183"/><geometry><box size="0.025 0.0262 0.0396"/></geometry><material name="servo"/></visual>
    <collision name="elbow_servo"><origin xyz="-0.1125 -0.0251 0.0183"/><geometry><box size="0.025 0.0262 0.0396"/></geometry></collision>
  </link>

  <link name="lower_arm_link">
    <inertial>
      <origin xyz="-0.09807 0.00324 0.01828"/><mass value="0.104"/>
      <inertia ixx="2.87e-05" iyy="0.0001598" izz="0.0001453" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="lower_beam"><origin xyz="-0.068 0 0.0185"/><geometry><box size="0.046 0.024 0.053"/></geometry><material name="printed"/></visual>
    <collision name="lower_beam"><origin xyz="-0.068 0 0.0185"/><geometry><box size="0.046 0.024 0.053"/></geometry></collision>
    <visual name="lower_fork_a"><origin xyz="-0.0165 0 -0.007"/><geometry><box size="0.057 0.024 0.01"/></geometry><material name="printed"/></visual>
    <collision name="lower_fork_a"><origin xyz="-0.0165 0 -0.007"/><geometry><box size="0.057 0.024 0.01"/></geometry></collision>
    <visual name="lower_fork_b"><origin xyz="-0.0165 0 0.0445"/><geometry><box size="0.057 0.024 0.011"/></geometry><material name="printed"/></visual>
    <collision name="lower_fork_b"><origin xyz="-0.0165 0 0.0445"/><geometry><box size="0.057 0.024 0.011"/></geometry></collision>
    <visual name="flex_holder"><origin xyz="-0.10485 0.00345 0.0189"/><geometry><box size="0.0277 0.0369 0.0542"/></geometry><material name="printed"/></visual>
    <collision name="flex_holder"><origin xyz="-0.10485 0.00345 0.0189"/><geometry><box size="0.0277 0.0369 0.0542"/></geometry></collision>
    <visual name="flex_servo"><origin xyz="-0.1319 0.0052 0.0183"/><geometry><box size="0.0264 0.0248 0.0396"/></geometry><material name="servo"/></visual>
    <collision name="flex_servo"><origin xyz="-0.1319 0.0052 0.0183"/><geometry><box size="0.0264 0.0248 0.0396"/></geometry></collision>
  </link>

  <link name="wrist_link">
    <inertial>
      <origin xyz="-0.0001 -0.03861 0.02812"/><mass value="0.079"/>
      <inertia ixx="3.68e-05" iyy="2.54e-05" izz="2.1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="wrist_fork_a"><origin xyz="0 -0.006 -0.00525"/><geometry><box size="0.024 0.036 0.0075"/></geometry><material name="printed"/></visual>
    <collision name="wrist_fork_a"><origin xyz="0 -0.006 -0.00525"/><geometry><box size="0.024 0.036 0.0075"/></geometry></collision>
    <visual name="wrist_fork_b"><origin xyz="0 -0.006 0.0425"/><geometry><box size="0.024 0.036 0.009"/></geometry><material name="printed"/></visual>
    <collision name="wrist_fork_b"><origin xyz="0 -0.006 0.0425"/><geometry><box size="0.024 0.036 0.009"/></geometry></collision>
    <visual name="roll_holder"><origin xyz="0 -0.042 0.02465"/><geometry><box size="0.0314 0.036 0.0573"/></geometry><material name="printed"/></visual>
    <collision name="roll_holder"><origin xyz="0 -0.042 0.02465"/><geometry><box size="0.0314 0.036 0.0573"/></geometry></collision>
  </link>

  <link name="gripper_link">
    <inertial>
      <origin xyz="0.00021 0.00025 -0.02519"/><mass value="0.087"/>
      <inertia ixx="2.75e-05" iyy="4.34e-05" izz="3.45e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="palm"><origin xyz="-0.0163 0 -0.0205"/><geometry><box size="0.0378 0.048 0.031"/></geometry><material name="printed"/></visual>
    <collision name="palm"><origin xyz="-0.0163 0 -0.0205"/><geometry><box size="0.0378 0.048 0.031"/></geometry></collision>
    <visual name="gripper_servo"><origin xyz="0.0165 0.0005 -0.0234"/><geometry><box size="0.0278 0.0396 0.0248"/></geometry><material name="servo"/></visual>
    <collision name="gripper_servo"><origin xyz="0.0165 0.0005 -0.0234"/><geometry><box size="0.0278 0.0396 0.0248"/></geometry></collision>
    <visual name="fixed_jaw_root"><origin xyz="-0.025 -0.0002 -0.0402"/><geometry><box size="0.02 0.0274 0.0084"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_root"><origin xyz="-0.025 -0.0002 -0.0402"/><geometry><box size="0.02 0.0274 0.0084"/></geometry></collision>
    <visual name="fixed_jaw_4"><origin xyz="-0.02215 -0.0002 -0.0544"/><geometry><box size="0.0177 0.0198 0.02"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_4"><origin xyz="-0.02215 -0.0002 -0.0544"/><geometry><box size="0.0177 0.0198 0.02"/></geometry></collision>
    <visual name="fixed_jaw_3"><origin xyz="-0.0178 -0.0002 -0.0744"/><geometry><box size="0.0124 0.0158 0.02"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_3"><origin xyz="-0.0178 -0.0002 -0.0744"/><geometry><box size="0.0124 0.0158 0.02"/></geometry></collision>
    <visual name="fixed_jaw_2"><origin xyz="-0.01415 -0.0002 -0.0894"/><geometry><box size="0.0085 0.0134 0.01"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_2"><origin xyz="-0.01415 -0.0002 -0.0894"/><geometry><box size="0.0085 0.0134 0.01"/></geometry></collision>
    <visual name="fixed_jaw_pad"><origin xyz="-0.01165 -0.0002 -0.0979"/><geometry><box size="0.0075 0.01 0.007"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_pad"><origin xyz="-0.01165 -0.0002 -0.0979"/><geometry><box size="0.0075 0.01 0.007"/></geometry></collision>
    <visual name="fixed_jaw_tip"><origin xyz="-0.01055 -0.0002 -0.1029"/><geometry><box size="0.0053 0.0056 0.003"/></geometry><material name="printed"/></visual>
    <collision name="fixed_jaw_tip"><origin xyz="-0.01055 -0.0002 -0.1029"/><geometry><box size="0.0053 0.0056 0.003"/></geometry></collision>
  </link>

  <link name="moving_jaw_so101_v1_link">
    <inertial>
      <origin xyz="-0.00157 -0.03002 0.01928"/><mass value="0.012"/>
      <inertia ixx="6.61e-06" iyy="1.89e-06" izz="5.29e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual name="moving_jaw_hinge"><origin xyz="-0.0005 -0.006 0.019"/><geometry><box size="0.019 0.032 0.046"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_hinge"><origin xyz="-0.0005 -0.006 0.019"/><geometry><box size="0.019 0.032 0.046"/></geometry></collision>
    <visual name="moving_jaw_4"><origin xyz="-0.0009 -0.032 0.0189"/><geometry><box size="0.0148 0.02 0.0194"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_4"><origin xyz="-0.0009 -0.032 0.0189"/><geometry><box size="0.0148 0.02 0.0194"/></geometry></collision>
    <visual name="moving_jaw_3"><origin xyz="-0.0019 -0.052 0.0189"/><geometry><box size="0.0128 0.02 0.0158"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_3"><origin xyz="-0.0019 -0.052 0.0189"/><geometry><box size="0.0128 0.02 0.0158"/></geometry></collision>
    <visual name="moving_jaw_2"><origin xyz="-0.00515 -0.067 0.0189"/><geometry><box size="0.0103 0.01 0.0132"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_2"><origin xyz="-0.00515 -0.067 0.0189"/><geometry><box size="0.0103 0.01 0.0132"/></geometry></collision>
    <visual name="moving_jaw_pad"><origin xyz="-0.0082 -0.0755 0.0189"/><geometry><box size="0.0082 0.007 0.01"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_pad"><origin xyz="-0.0082 -0.0755 0.0189"/><geometry><box size="0.0082 0.007 0.01"/></geometry></collision>
    <visual name="moving_jaw_tip"><origin xyz="-0.00945 -0.0805 0.0189"/><geometry><box size="0.0057 0.003 0.0056"/></geometry><material name="printed"/></visual>
    <collision name="moving_jaw_tip"><origin xyz="-0.00945 -0.0805 0.0189"/><geometry><box size="0.0057 0.003 0.0056"/></geometry></collision>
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
    <limit lower="-1.91986" upper="1.91986" effort="1.91" velocity="4"/>
  </joint>

  <joint name="shoulder_lift" type="revolute">
    <parent link="shoulder_link"/><child link="upper_arm_link"/>
    <origin xyz="-0.0303992 -0.0182778 -0.0542" rpy="-1.57079633 -1.57079633 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.74533" upper="1.74533" effort="1.91" velocity="4"/>
  </joint>

  <joint name="elbow_flex" type="revolute">
    <parent link="upper_arm_link"/><child link="lower_arm_link"/>
    <origin xyz="-0.11257 -0.028 0" rpy="0 0 1.57079633"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.69" upper="1.69" effort="1.91" velocity="4"/>
  </joint>

  <joint name="wrist_flex" type="revolute">
    <parent link="lower_arm_link"/><child link="wrist_link"/>
    <origin xyz="-0.1349 0.0052 0" rpy="0 0 -1.57079633"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.65806" upper="1.65806" effort="1.91" velocity="4"/>
  </joint>

  <joint name="wrist_roll" type="revolute">
    <parent link="wrist_link"/><child link="gripper_link"/>
    <origin xyz="0 -0.0611 0.0181" rpy="1.57079633 0.0486795 3.14159265"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.74385" upper="2.84121" effort="1.91" velocity="4"/>
  </joint>

  <joint name="gripper" type="revolute">
    <parent link="gripper_link"/><child link="moving_jaw_so101_v1_link"/>
    <origin xyz="0.0202 0.0188 -0.0234" rpy="1.57079633 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.174533" upper="1.74533" effort="1.91" velocity="4"/>
  </joint>

  <joint name="gripper_frame_joint" type="fixed">
    <parent link="gripper_link"/><child link="gripper_frame_link"/>
    <origin xyz="-0.0079 -0.000218 -0.098127" rpy="0 3.14159265 0"/>
  </joint>

  <joint name="wrist_camera_mount_joint" type="fixed">
    <parent link="gripper_link"/><child link="wrist_camera_mount_link"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
  </joint>

  <joint name="wrist_camera_joint" type="fixed">
    <parent link="wrist_camera_mount_link"/><child link="wrist_camera_optical_frame"/>
    <origin xyz="0 0.055 -0.045" rpy="2.57159265 0 0"/>
  </joint>
</robot>
