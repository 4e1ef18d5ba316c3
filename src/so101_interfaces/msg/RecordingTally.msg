# Successes in the dataset. The rest counts one goal's work.
uint32 episodes
uint32 attempts
uint32 kept
uint32 resets
uint32 rests
uint32 plate_moves
uint32 calls_for_help
# For each attempt that was not kept, its failure class or its result.
string[] failures
