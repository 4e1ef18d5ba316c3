# How a request ended. so101_core.errors has one exception for each failure.

uint8 SUCCESS=0
uint8 NO_CUBE=1
uint8 NO_PLATE=2
uint8 OUT_OF_REACH=3
uint8 TAGS_LOST=4
uint8 EMPTY_GRASP=5
uint8 BUS_LOST=6
uint8 STALE_CAMERA=7
uint8 BUSY=8
uint8 CANCELLED=9
uint8 STOPPED=10
uint8 NO_TABLE=11
uint8 DROPPED=12
uint8 MISPLACED=13
uint8 BLOCKED=14
uint8 SERVO_FAULT=15
uint8 BAD_INPUT=16
uint8 NODE_LOST=17
uint8 INTERNAL_ERROR=18
uint8 COLLISION=19
uint8 IDLE_POLICY=20
uint8 POOR_VIEWS=21
uint8 MISALIGNED=22

uint8 code
# The constant's name in lower case.
string name
# The cause and the remedy, for people.
string message
# The end of the message that is the remedy, where the two are known apart.
string remedy
