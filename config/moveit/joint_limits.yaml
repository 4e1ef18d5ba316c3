# Metres kept between the arm, with what it holds, and everything else. It is there for joint zeros
# that are wrong: one degree moves the jaws by 5 mm at a reach of 0.3 m.
default_robot_padding: 0.02

# The defaults of arm.speed and arm.acceleration, for MoveIt's own timing. The moveit node times
# its paths by the configuration instead. Position limits come from the URDF.
joint_limits:
  shoulder_pan:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
  shoulder_lift:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
  elbow_flex:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
  wrist_flex:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
  wrist_roll:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
  gripper:
    has_velocity_limits: true
    max_velocity: 2.4
    has_acceleration_limits: true
    max_acceleration: 12.0
