"""`align` takes its cameras by role, whatever they are called."""

from contextlib import closing

import pytest

from so101_calibration.alignment.cameras import AlignmentCameras, required_cameras
from so101_core.alignment import Alignment
from so101_core.config import load_config
from so101_core.errors import MissingCameraError
from so101_core.workcell import Workcell
from so101_sim.direct import TwinCamera, TwinClock
from so101_sim.faults.injection import Faults
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import calibration_scenario


def configured(folder, cameras):
    (path := folder / "mine.yaml").write_text(f"cameras: {cameras}")
    return load_config(path)


@pytest.mark.parametrize(("name", "role"), [("wrist", "wrist"), ("overhead", "fixed")])
def test_a_missing_camera_is_named_by_its_role(tmp_path, name, role):
    with pytest.raises(MissingCameraError, match=f"needs a {role} camera") as refusal:
        required_cameras(configured(tmp_path, f"{{{name}: none}}"))
    assert refusal.value.wanted == role


def test_a_mirrored_camera_of_any_name_is_stored_under_its_role(tmp_path):
    config = configured(tmp_path, "{top: {role: fixed}, side: {role: fixed}, hand: {role: wrist}}")
    names = required_cameras(config)
    assert names == ("hand", "top")
    with closing(Twin(config, calibration_scenario(config, PROFILES["ideal"], 0))) as twin:
        Faults(twin).set(["overhead_camera_mirrored"])
        clock = TwinClock(twin)
        cameras = AlignmentCameras(config, clock, *(TwinCamera(twin, n, clock) for n in names))
        assert cameras.survey()[0].camera is not None
    assert cameras.mirrored == ("overhead",)
    workcell = Workcell(config, Alignment(mirrored=cameras.mirrored))
    assert [name for name in config.cameras.names if workcell.is_mirrored(name)] == ["top"]
