planning_plugins:
  - ompl_interface/OMPLPlanner
request_adapters:
  - default_planning_request_adapters/ResolveConstraintFrames
  - default_planning_request_adapters/ValidateWorkspaceBounds
  - default_planning_request_adapters/CheckStartStateBounds
  - default_planning_request_adapters/CheckStartStateCollision
response_adapters:
  - default_planning_response_adapters/AddTimeOptimalParameterization
  - default_planning_response_adapters/ValidateSolution
  - default_planning_response_adapters/DisplayMotionPath

planner_configs:
  RRTConnect:
    type: geometric::RRTConnect
    range: 1.0  # rad, summed over the joints; short steps keep a detour near the direct way

arm:
  default_planner_config: RRTConnect
  planner_configs: [RRTConnect]
  # About 0.05 rad between collision checks, in which no part moves farther than the padding.
  longest_valid_segment_fraction: 0.0025
