"""The one guard, through which every command for the arm passes on its way to the servos."""
