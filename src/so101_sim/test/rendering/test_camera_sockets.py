"""The twin's cameras as a configuration names them."""

import threading
import time
from contextlib import closing, contextmanager

import pytest

from so101_core.config import load_config
from so101_core.errors import BadInputError, StaleCameraError
from so101_perception.capture.real_camera import open_camera
from so101_perception.tags.detector import TagDetector
from so101_sim.rendering.camera_sockets import CameraSockets
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario


@pytest.fixture
def twin(config):
    return Twin(config, sample_scenario(config, PROFILES["homemade"], 40))


@contextmanager
def serving(twin, folder):
    def run(sockets):
        while not done.wait(0.01):
            twin.advance(0.01)
            sockets.announce(time.monotonic() - twin.time)

    with closing(CameraSockets(twin, folder)) as sockets:
        done, thread = threading.Event(), threading.Thread(target=run, args=(sockets,))
        thread.start()
        try:
            yield load_config(folder / "twin.yaml")
        finally:
            done.set()
            thread.join()


def test_they_open_like_real_ones_and_show_the_table(twin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    with serving(twin, folder) as named:
        assert named.arm.camera_mount == twin.scenario.rig.camera_mount == "integrated"
        with open_camera(named, "overhead") as overhead, open_camera(named, "wrist") as wrist:
            first = overhead.next_frame(0)
            assert overhead.next_frame(first.stamp).stamp > first.stamp
            assert wrist.next_frame(0).rgb.shape == (480, 640, 3)
        with pytest.raises(BadInputError, match="Another twin serves"):
            CameraSockets(twin, folder)
    assert {12, 15} <= {tag.id for tag in TagDetector("tag36h11", 1).detect(first).tags}
    with pytest.raises((BadInputError, StaleCameraError)), open_camera(named, "wrist"):
        pass


def test_a_folder_with_other_files_is_left_alone(twin, tmp_path):
    (tmp_path / "mine.yaml").write_text("version: 1")
    with pytest.raises(BadInputError, match="holds other files"):
        CameraSockets(twin, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]
