std_msgs/Header header
ServoState[] servos
# The mover that holds the arm; empty when it is free.
string owner
