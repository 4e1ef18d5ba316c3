"""The policy that comes with so101. It knows one rig of the twin, and no other arm."""

from pathlib import Path

FOLDER = Path(__file__).with_name("shipped_policy")
RIG_SEED = 5  # of the twin on which its demonstrations were recorded
ELSEWHERE = (
    "The policy that comes with so101 does not know this arm, so it keeps to small, slow motions. "
    f"It picks on the measured twin with --rig-seed {RIG_SEED}."
)


def rig_for(checkpoint: Path | None, rig_seed: int | None) -> int | None:
    """The twin's rig: the shipped policy's, unless another rig or another policy is named."""
    return RIG_SEED if checkpoint is None and rig_seed is None else rig_seed
