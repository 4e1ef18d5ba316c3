"""The node list, the launch files, the supervisor and the command line."""
