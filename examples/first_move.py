import so101

# For your arm write connect("/dev/ttyACM0"), and for the running ROS 2 graph connect().
with so101.connect(sim=True) as robot:
    robot.home()
    robot.move_to((0.22, 0.06, 0.12))  # the fingertips, in metres from base_link
    print(robot.tool_position())
