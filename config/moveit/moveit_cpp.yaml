planning_pipelines:
  pipeline_names: [ompl]

plan_request_params:
  planning_pipeline: ompl
  planner_id: RRTConnect
  planning_time: 10.0  # wall seconds, after which there is said to be no path
  planning_attempts: 1
  max_velocity_scaling_factor: 1.0
  max_acceleration_scaling_factor: 1.0
