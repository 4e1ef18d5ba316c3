std_msgs/Header header
ServoState[] servos
# The mover that holds the arm; empty when it is free.
string mover
# Why the driver refuses to move; empty when it does not.
string fault
# How the guard holds the present command back: speed, range, slowed, body, table or contact. Empty
# when it does not.
string limit
# The identity of the calibration in use.
string calibration
