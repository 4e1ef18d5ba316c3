# One cycle on the bus, in the servos' own terms: no alignment is applied. Each array runs from
# shoulder_pan to gripper.

std_msgs/Header header
# Ticks as read, and as then written, feed-forward included.
int16[6] position
int16[6] goal
# How the guard held those goals back, as in ServoStates.
string limit
# Ticks a second.
int16[6] velocity
# PWM duty from -1 to 1, positive toward more ticks; amperes, volts, degrees Celsius; alarm bits.
float32[6] load
float32[6] current
float32[6] voltage
float32[6] temperature
uint8[6] status
# The position loop's registers.
uint8[6] p_gain
uint8[6] i_gain
uint8[6] d_gain
# The calibration in use, in LeRobot's terms.
int16[6] homing_offset
int16[6] range_min
int16[6] range_max
uint8[6] drive_mode
