# One servo's health. While it does not respond, the readings are its last ones.

string name
uint8 id
bool responding
# PWM duty from -1 to 1, positive toward larger joint angles. It is not a torque.
float32 load
# Amperes, volts and degrees Celsius.
float32 current
float32 voltage
float32 temperature
# Radians from the joint to where the driver wants it.
float32 tracking_error
# Any of: voltage, sensor, temperature, current, overload.
string[] alarms
# Replies lost or corrupt since the driver started.
uint32 link_errors
