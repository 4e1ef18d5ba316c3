# One thing that went wrong in a pick and place, whether or not the arm then recovered.

string PERCEPTION_OFFSET="perception_offset"
string COLLISION="collision"
string SAG="sag"
string SLIP="slip"
string GRIPPER_TIMING="gripper_timing"

# One of the constants.
string failure_class
string phase
# What was measured, and what the arm did about it.
string evidence
string recovery
