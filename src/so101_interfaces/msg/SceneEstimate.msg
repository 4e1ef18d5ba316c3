# What one overhead picture shows. The stamp is the picture's; poses are in header.frame_id.

std_msgs/Header header
# False until enough corner tags have been seen; nothing else is found before that.
bool camera_found
geometry_msgs/Pose camera
bool cube_found
geometry_msgs/Pose cube
bool plate_found
geometry_msgs/Pose plate
