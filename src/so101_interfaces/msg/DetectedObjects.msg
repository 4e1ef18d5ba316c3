# The things without tags in one picture of the fixed camera. Poses are in header.frame_id.

std_msgs/Header header
DetectedObject[] objects
