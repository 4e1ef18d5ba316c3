"""Sorts the red and the blue things into two bowls."""

import so101

BOWLS = {"red": "yellow bowl", "blue": "green bowl"}

with so101.connect(sim=True, scene="sorting", seed=1) as robot:
    robot.home()
    for thing in robot.objects():
        if bowl := BOWLS.get(thing.label.split()[0]):
            robot.pick(thing)
            print(robot.place(bowl))
