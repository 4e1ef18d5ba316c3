# A thing on the table, as the box around it.

# Its colours and its shape, such as "red cube".
string label
# Of its centre, with z up.
geometry_msgs/Pose pose
# Metres along the pose's axes.
float64[3] size
