"""Kinematic and hand-eye calibration, on a session."""

from collections.abc import Callable
from pathlib import Path

from so101.session.base import Session
from so101_calibration.alignment.cameras import AlignmentCameras, required_cameras
from so101_calibration.alignment.procedure import Aligner
from so101_calibration.alignment.validation import AlignResult
from so101_core.alignment import alignment_path, save_alignment
from so101_core.errors import BadInputError
from so101_hardware.driver.direct_arm import DirectArm


def align_arm(
    session: Session, fits: Path, on_step: Callable[[str], None] = lambda _step: None
) -> AlignResult:
    """Saves an accepted fit in `fits`. The cameras open first, so a missing one moves nothing."""
    config = session.config
    if not config.table.corner_tags:
        raise BadInputError(
            "This table has no corner tags to align by.",
            "End any graph, and run 'so101 setup --again', which needs only its sheet.",
        )
    names = required_cameras(config)
    wrist, fixed = map(session.camera, names)
    with session.driving(aligned=False) as (driver, job):
        cameras = AlignmentCameras(config, job, wrist, fixed)
        aligner = Aligner(config, job, DirectArm(driver, job), cameras, on_step)
        outcome = aligner.run(identity := driver.calibration.identity)
        if outcome.alignment is not None:  # A graph's driver reads it as it takes its port back.
            save_alignment(outcome.alignment, alignment_path(fits, identity))
    return outcome
