# Something that needs a hand, or eyes.

# The recorder's are move_plate and help. It parks, and goes on when the fixed camera sees it done.
string kind
string text
# The joint that it concerns; empty for none.
string joint
# Kilograms of the weight that the text names.
float64 mass
