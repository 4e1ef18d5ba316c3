# Plain goals for the servos, as a policy gives them: nothing is fed forward. The driver's guard
# holds, and keeps an aligned arm arm.policy_clearance above the table.

# frame_id holds the claim's token.
std_msgs/Header header
# Ticks, from shoulder_pan to gripper.
int16[6] goal
# Seconds within which to get there: the time until the next message, and at most 1.
float32 seconds
# If true, the arm's five are where its joints are to be, and the driver feeds forward and trims.
bool poses
