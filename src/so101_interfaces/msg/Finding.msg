# One cause that the doctor found. docs/doctor.md lists the codes.

string code
# Empty when it concerns no one joint.
string joint
string evidence
string next_step
