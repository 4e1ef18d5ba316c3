"""Virtual STS3215 servos on a virtual wire."""
