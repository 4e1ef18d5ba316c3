# Something that needs a hand. The arm is parked, and goes on when the overhead camera sees it done.

# move_plate or help
string kind
string text
