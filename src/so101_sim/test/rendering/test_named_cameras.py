"""The twin with cameras of other names, and with more or fewer of them."""

import itertools
import math
from contextlib import closing

import numpy as np
import pytest

from so101_core.config import load_config
from so101_core.errors import MissingCameraError
from so101_perception.tags.detector import TagDetector
from so101_sim.direct import TwinCamera, TwinClock
from so101_sim.faults.disturbances import Disturbance
from so101_sim.faults.injection import Faults
from so101_sim.rendering.camera_sockets import CameraSockets
from so101_sim.twin import Twin
from so101_sim.world.camera_mounts import fixed_camera_poses, is_usable
from so101_sim.world.profiles import PROFILES
from so101_sim.world.rig import sample_rig
from so101_sim.world.scenario import sample_scenario

RENAMED = "{hand: {role: wrist}, top: {role: fixed}}"
THREE = "{hand: {role: wrist}, top: {role: fixed}, front: {role: fixed}}"
NONE = "{wrist: none, overhead: none}"


@pytest.fixture
def with_cameras(tmp_path):
    def load(cameras):
        (path := tmp_path / "cameras.yaml").write_text(f"cameras: {cameras}")
        return load_config(path)

    return load


def twin_of(config, profile="measured"):
    return closing(Twin(config, sample_scenario(config, PROFILES[profile], 3)))


def frame(twin, name):
    return TwinCamera(twin, name, TwinClock(twin)).next_frame(0.0)


@pytest.mark.parametrize("profile", ["measured", "homemade"])
def test_renaming_or_adding_a_camera_changes_no_pixel_of_the_others(config, with_cameras, profile):
    with twin_of(config, profile) as usual, twin_of(with_cameras(THREE), profile) as other:
        assert tuple(other.shutters) == ("hand", "top", "front")
        for old, new in (("wrist", "hand"), ("overhead", "top")):
            assert np.array_equal(frame(usual, old).rgb, frame(other, new).rgb)
        flaws = other.scenario.flaws()
        assert len(flaws.pop("side_cameras")) == 1
        assert flaws == usual.scenario.flaws()


def test_a_third_camera_sees_the_table_from_elsewhere(with_cameras):
    config = with_cameras(THREE)
    with twin_of(config) as twin:
        top, front = frame(twin, "top"), frame(twin, "front")
    assert np.abs(top.rgb.astype(int) - front.rgb).mean() > 5
    seen = {tag.id for tag in TagDetector(config.tags.family, 1).detect(front).tags}
    assert len(seen & set(config.table.tag_ids)) >= 2


def test_six_fixed_cameras_stand_apart_and_see_the_whole_square(with_cameras):
    config = with_cameras({"wrist": "none"} | {name: {"role": "fixed"} for name in "abcdef"})
    for seed in range(10):
        rig = sample_rig(config, PROFILES["harsh"], seed)
        places = [pose[:3, 3] for pose in fixed_camera_poses(config, rig).values()]
        assert len(places) == 6
        assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 0.05
        for name, side in zip("bcdef", rig.side_cameras, strict=True):
            assert is_usable(side.stand, config, config.cameras.named(name), side.flaws)


@pytest.mark.parametrize(("gone", "left"), [("wrist", "overhead"), ("overhead", "wrist")])
def test_one_camera_alone_shows_what_it_did_beside_the_other(config, with_cameras, gone, left):
    with twin_of(config) as usual, twin_of(with_cameras({gone: "none"})) as twin:
        assert np.array_equal(frame(usual, left).rgb, frame(twin, left).rgb)
        with pytest.raises(MissingCameraError, match=f"no camera '{gone}'. Allowed: {left}"):
            frame(twin, gone)


def test_faults_go_by_role(with_cameras):
    with twin_of(with_cameras(THREE)) as twin:
        Faults(twin).set(["wrist_camera_covered", "overhead_camera_unplugged"])
        states = {name: (s.covered, s.plugged_in) for name, s in twin.shutters.items()}
    assert states == {"hand": (True, True), "top": (False, False), "front": (False, True)}


def test_a_knock_turns_the_wrist_camera_under_any_name(with_cameras):
    with twin_of(with_cameras(RENAMED), "ideal") as twin:
        before = frame(twin, "hand").rgb
        Disturbance(twin, "perception_offset")
        assert not np.array_equal(before, frame(twin, "hand").rgb)


def test_without_cameras_it_runs_and_refuses_their_faults_before_injecting_any(with_cameras):
    with twin_of(with_cameras(NONE), "homemade") as twin:
        twin.renderer.open()
        with pytest.raises(MissingCameraError, match="needs a fixed camera"):
            Faults(twin).set(["no_port", "overhead_camera_covered"])
        with pytest.raises(MissingCameraError, match="needs a wrist camera"):
            Disturbance(twin, "perception_offset")
        assert (twin.shutters, twin.bus.plugged_in, twin.disturbance) == ({}, True, None)


@pytest.mark.slow
def test_each_camera_gets_a_socket_also_where_others_were_served(with_cameras, tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    for cameras, names in ((THREE, ("hand", "top", "front")), (NONE, ())):
        with twin_of(with_cameras(cameras)) as twin, closing(CameraSockets(twin, folder)):
            served = load_config(folder / "twin.yaml").cameras
            assert served.names == names
            sockets = {str(path) for path in folder.iterdir() if path.is_socket()}
            assert sockets == {served.named(name).device for name in names}
