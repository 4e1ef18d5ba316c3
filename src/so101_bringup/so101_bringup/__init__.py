"""The ROS graph, the command line and the evaluation."""
