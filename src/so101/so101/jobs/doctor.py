"""The doctor, on a session's own bus."""

from collections.abc import Callable
from dataclasses import replace

from so101.session.base import Session
from so101_core.errors import So101Error
from so101_core.operator import Operator
from so101_diagnostics.doctor import diagnosis
from so101_diagnostics.doctor.diagnosis import Diagnosis


def diagnose(
    session: Session, operator: Operator | None, on_step: Callable[[str], None]
) -> Diagnosis:
    camera, unchecked, cameras = None, [], session.config.cameras
    with session.job() as job:
        if (name := cameras.wrist_name) and (session.simulated or cameras.named(name).device):
            try:
                camera = session.camera(name, calibrated=False)
            except So101Error as error:
                unchecked.append(f"The wrist camera's view. {error}")
        found = diagnosis.diagnose(
            session.link, job, session.config, session.expectation, operator, camera, on_step
        )
    return replace(found, unchecked=unchecked + found.unchecked)
