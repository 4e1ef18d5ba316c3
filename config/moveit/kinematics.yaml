# Five joints cannot reach every orientation. The moveit node gives joint goals and needs no solver.
arm:
  kinematics_solver: kdl_kinematics_plugin/KDLKinematicsPlugin
  kinematics_solver_timeout: 0.05
  position_only_ik: true
