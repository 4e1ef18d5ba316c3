"""Takes a thing from one point to another."""

import so101

with so101.connect(sim=True, profile="ideal", seed=4) as robot:
    robot.home()
    source = robot.objects()[0].position  # the middle of the thing; any (x, y, z) will do
    robot.pick(source)
    print(robot.place((0.24, -0.05, 0.0)))  # z is the height of the surface beneath it
