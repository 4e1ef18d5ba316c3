# For each limit, 0 asks for the server's default and -1 for none.
string name
float64 position
float64 velocity
float64 acceleration
