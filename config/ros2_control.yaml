# For control:=ros2_control. The keys' /** lets the same file serve any namespace.
/**/controller_manager:
  ros__parameters:
    update_rate: 100
    joint_state_broadcaster:
      type: joint_state_broadcaster/JointStateBroadcaster
    arm_controller:
      type: joint_trajectory_controller/JointTrajectoryController

/**/arm_controller:
  ros__parameters:
    joints: [shoulder_pan, shoulder_lift, elbow_flex, wrist_flex, wrist_roll]
    command_interfaces: [position]
    state_interfaces: [position, velocity]
    # The servos lag their goals. Starting each streamed trajectory from the measured pose would
    # throw that lag away thirty times a second, and the arm would crawl.
    interpolate_from_desired_state: true
    action_monitor_rate: 50.0
    constraints:
      # A servo reports its speed in steps of 0.077 rad/s.
      stopped_velocity_tolerance: 0.1
      goal_time: 1.5
      # The driver gives way at 0.4 rad, and says why.
      shoulder_pan: {trajectory: 0.7, goal: 0.17}
      shoulder_lift: {trajectory: 0.7, goal: 0.17}
      elbow_flex: {trajectory: 0.7, goal: 0.17}
      wrist_flex: {trajectory: 0.7, goal: 0.17}
      wrist_roll: {trajectory: 0.7, goal: 0.17}
