# Something that needs a hand, or eyes.

# The recorder's are move_plate and help. It parks, and goes on when the fixed camera sees it done.
string kind
string text
