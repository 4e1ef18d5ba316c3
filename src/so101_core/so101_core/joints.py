"""The joints' names and places, for code that must start without NumPy."""

ARM_JOINTS = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll")
JOINTS = (*ARM_JOINTS, "gripper")
PAN, LIFT, ELBOW, FLEX, ROLL, GRIPPER = range(6)
