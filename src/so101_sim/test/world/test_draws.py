"""The benchmark's flaws and scenes. The figures here are the definition; the profiles follow."""

import json
import math

import numpy as np
import pytest

from so101_core.errors import BadInputError
from so101_core.frames import apply
from so101_hardware.bus import sts3215 as sts
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import calibration_scenario, sample_scenario

NAMES = ("ideal", "measured", "harsh")
ZERO, ONE = (0, 0), (1, 1)


def about(centre, *bounds):
    return [(centre - bound, centre + bound) for bound in bounds]


def exactly(*values):
    return [(value, value) for value in values]


def of_camera(name, mm, deg):
    def camera(scenario):
        return getattr(scenario.rig, f"{name}_camera")

    rows = {
        "position": (lambda s: camera(s).mount.xyz_mm, about(0, 0, *mm)),
        "angle": (lambda s: camera(s).mount.rpy_deg, about(0, 0, *deg)),
        "k1": (lambda s: camera(s).distortion[0], exactly(0, -0.43, -0.43)),
        "k2": (lambda s: camera(s).distortion[1], exactly(0, 0.2, 0.2)),
        "k3": (lambda s: camera(s).distortion[2], exactly(0, -0.05, -0.05)),
        "focal length": (lambda s: camera(s).focal_scale, about(1, 0, 0.003, 0.01)),
        "centre": (lambda s: camera(s).centre_error_px, about(0, 0, 1.5, 4)),
        "exposure": (lambda s: camera(s).exposure_s, exactly(0, 0.008, 0.016)),
        "frame delay": (lambda s: camera(s).frame_delay_s, [ZERO, (0.05, 0.1), (0.1, 0.15)]),
        "stamp delay": (lambda s: camera(s).stamp_delay_s, [ZERO, (0, 0.03), (0, 0.06)]),
    }
    return {f"{name} camera's {flaw}": row for flaw, row in rows.items()}


# Each flaw's range under ideal, measured and harsh.
RANGES = {
    "supply": (lambda s: s.rig.supply_v, [(7.4, 7.4), (5, 7.4), (5, 5)]),
    "backlash": (lambda s: s.rig.backlash_deg, [ZERO, (0.6, 1.3), (1.3, 2)]),
    "arm zeros": (lambda s: s.rig.zero_error_deg[:5], about(0, 0, 5, 8)),
    "gripper zero": (lambda s: s.rig.zero_error_deg[5], exactly(0, 0, 0)),
    "masses": (lambda s: s.rig.mass_scale, about(1, 0, 0.15, 0.3)),
    "stiffness": (lambda s: s.rig.stiffness_scale, about(1, 0, 0.2, 0.4)),
    "links": (lambda s: s.rig.link_error_mm, about(0, 0, 0.5, 1)),
    "flex": (lambda s: s.rig.flex_deg_per_nm, [ZERO, (0, 0.5), (0, 1)]),
    "base position": (lambda s: s.rig.base.xyz_mm[:2], about(0, 0, 10, 20)),
    "base yaw": (lambda s: s.rig.base.rpy_deg[2], about(0, 0, 2, 4)),
    "base tilt": (lambda s: s.rig.base.rpy_deg[:2], about(0, 0, 0.5, 1)),
    "tag scale": (lambda s: s.rig.tag_scale, about(1, 0, 0.005, 0.01)),
    "lost replies": (lambda s: s.rig.reply_loss, exactly(0, 0.002, 0.02)),
    "noise": (lambda s: s.conditions.noise_sigma, exactly(0, 3, 6)),
    "blur": (lambda s: s.conditions.blur_sigma_px, exactly(0, 0.7, 1.1)),
    "brightness": (lambda s: s.conditions.brightness, [ONE, (0.7, 1.2), (0.4, 1.3)]),
    "dark objects": (lambda s: len(s.conditions.clutter), [ZERO, (0, 2), (0, 5)]),
    "uneven light": (lambda s: s.conditions.lamp is not None, exactly(0, 1, 1)),
    "grain": (lambda s: s.conditions.table_grain > 0, exactly(0, 1, 1)),
    "cube mass": (lambda s: s.conditions.cube_mass_kg, [(0.02, 0.02), (0.01, 0.04), (0.01, 0.06)]),
    "jaw friction": (lambda s: s.conditions.jaw_friction, [ONE, (0.6, 1), (0.4, 1)]),
    **of_camera("wrist", (3, 5), (2, 4)),
    **of_camera("overhead", (25, 50), (2, 5)),
}


@pytest.fixture(scope="module")
def drawn(config):
    return {
        name: [sample_scenario(config, profile_named(name), 10 * n) for n in range(400)]
        for name in NAMES
    }


@pytest.mark.parametrize("flaw", RANGES)
def test_a_flaw_fills_its_range_and_keeps_within_it(drawn, flaw):
    read, ranges = RANGES[flaw]
    for name, (low, high) in zip(NAMES, ranges, strict=True):
        values, span = np.array([read(scenario) for scenario in drawn[name]], float), high - low
        assert low - 1e-12 <= values.min() <= low + 0.03 * span, name
        assert high - 0.03 * span <= values.max() <= high + 1e-12, name
        assert values.mean() == pytest.approx((low + high) / 2, abs=0.06 * span + 1e-12), name


@pytest.mark.parametrize(("name", "sigma"), [("ideal", 0), ("measured", 0.3), ("harsh", 0.6)])
def test_zeros_drift_by_their_sigma(drawn, name, sigma):
    drift = [scenario.conditions.zero_drift_deg for scenario in drawn[name]]
    assert np.std(drift) == pytest.approx(sigma, rel=0.05)


HOMEMADE = {
    "friction": (lambda s: s.rig.dry_friction / sts.DRY_FRICTION, 0.7, 1.3),
    "gripper's span": (lambda s: s.rig.gripper_span_deg, 128, 139),
    "roll's zero": (lambda s: s.rig.zero_error_deg[4], -100, 100),
    "wrist camera": (lambda s: s.rig.wrist_camera.mount.xyz_mm, -5, 5),
    "wrist camera's angle": (lambda s: s.rig.wrist_camera.mount.rpy_deg, -4, 4),
    "picture's turn": (lambda s: s.rig.wrist_camera.quarter_turns, 0, 3),
    "base": (lambda s: s.rig.base.xyz_mm[:2], -25, 25),
    "base's height": (lambda s: s.rig.base.xyz_mm[2], -5, 5),
    "base's yaw": (lambda s: s.rig.base.rpy_deg[2], -5, 5),
    "corner tags": (lambda s: s.rig.handiwork.corner_tags[:, :2], -10, 10),
    "corner tags' turn": (lambda s: s.rig.handiwork.corner_tags[:, 2], -5, 5),
    "cube": (lambda s: s.rig.handiwork.cube_error_mm, -0.5, 0.5),
    "cube's tags": (lambda s: s.rig.handiwork.cube_tags[:, :2], -1, 1),
    "cube's tags' turn": (lambda s: s.rig.handiwork.cube_tags[:, 2], -2, 2),
    "ink": (lambda s: s.rig.handiwork.ink, 0.1, 0.15),
    "k1": (lambda s: s.rig.overhead_camera.k1_error, -0.01, 0.01),
    "things": (lambda s: len(s.conditions.clutter), 0, 2),
}


@pytest.fixture(scope="module")
def homemade(config):
    return [sample_scenario(config, profile_named("homemade"), 10 * n) for n in range(300)]


@pytest.mark.parametrize("flaw", HOMEMADE)
def test_a_homemade_flaw_fills_its_range_and_keeps_within_it(homemade, flaw):
    read, low, high = HOMEMADE[flaw]
    values, slack = np.array([read(scenario) for scenario in homemade], float), 0.04 * (high - low)
    assert low - 1e-12 <= values.min() <= low + slack
    assert high - slack <= values.max() <= high + 1e-12


def test_homemade_rigs_come_in_their_shares(homemade):
    def share(holds):
        return np.mean([holds(scenario.rig) for scenario in homemade])

    assert share(lambda rig: rig.supply_v == 12) == pytest.approx(1 / 3, abs=0.08)
    assert share(lambda rig: rig.factory_registers) == pytest.approx(0.5, abs=0.08)
    assert share(lambda rig: abs(rig.zero_error_deg[4]) > 5) == pytest.approx(0.475, abs=0.08)
    assert share(lambda rig: rig.stand is None) == pytest.approx(0.5, abs=0.08)
    assert len({(s.rig.camera_mount, s.rig.table) for s in homemade}) == 3 * 6
    drift = np.std([scenario.conditions.zero_drift_deg[:5] for scenario in homemade], axis=0)
    assert drift == pytest.approx([1, 0.4, 0.4, 0.4, 0.4], rel=0.12)
    for stand in filter(None, (scenario.rig.stand for scenario in homemade)):
        assert 0.35 <= stand.height_m <= 0.65
        assert 35 <= stand.down_deg <= 65


def test_homemade_clutter_stands_up_40_mm_from_the_cube_and_the_plate(homemade):
    for scenario in homemade:
        for thing in scenario.conditions.clutter:
            assert 0.005 <= thing.height <= 0.03
            for other in (scenario.cube, scenario.plate):
                assert np.abs(outline(thing.footprint)[:, None] - outline(other)).min() > 0.0399


def reach(scenario, spot):
    return math.dist(
        (spot.x, spot.y), apply(scenario.rig.base.matrix(), (0.0388353, 0, 0.0624))[:2]
    )


def outline(spot, count=50):
    run = np.linspace(-0.5, 0.5, count)
    unit = np.concatenate([run + 0.5j, run - 0.5j, 0.5 + 1j * run, -0.5 + 1j * run])
    local = unit.real * spot.width + 1j * unit.imag * spot.length
    return complex(spot.x, spot.y) + local * np.exp(1j * spot.yaw)


def from_centre(points, centre, yaw=0.0):
    """The half side of the least square around `centre` that holds each point."""
    local = (points - centre) * np.exp(-1j * yaw)
    return np.maximum(np.abs(local.real), np.abs(local.imag))


def test_cubes_and_plates_fill_their_rings(drawn):
    for thing, ring in (("cube", (0.11, 0.40)), ("plate", (0.14, 0.36))):
        reaches = [reach(s, getattr(s, thing)) for name in NAMES for s in drawn[name]]
        assert ring[0] <= min(reaches) < ring[0] + 0.005
        assert ring[1] - 0.005 < max(reaches) <= ring[1]
    assert {scenario.cube_turn for scenario in drawn["ideal"]} == set(range(24))


def test_cubes_and_plates_lie_inside_the_square_and_clear_of_the_tags_and_each_other(drawn):
    tags = [0.28 + complex(x, y) for x in (-0.23, 0.23) for y in (-0.23, 0.23)]
    for scenario in drawn["harsh"]:
        cube, plate = scenario.cube, scenario.plate
        assert from_centre(complex(cube.x, cube.y), 0.28) <= 0.525 / 2 - 0.04
        assert from_centre(outline(plate), 0.28).max() <= 0.525 / 2 + 1e-6
        for tag in tags:
            assert from_centre(np.append(outline(cube), outline(plate)), tag).min() > 0.025
        for other in (cube, *(thing.footprint for thing in scenario.conditions.clutter)):
            assert from_centre(outline(other), complex(plate.x, plate.y), plate.yaw).min() > 0.05


def test_ten_seeds_share_a_rig_unless_one_is_pinned(config):
    def sample(seed, rig_seed=None):
        return sample_scenario(config, profile_named("measured"), seed, rig_seed)

    assert sample(20).rig.supply_v == sample(29).rig.supply_v != sample(30).rig.supply_v
    assert sample(30, rig_seed=2).rig.supply_v == sample(20).rig.supply_v
    assert sample(20).cube != sample(29).cube
    assert json.dumps(sample(20).flaws()) == json.dumps(sample(20).flaws())


@pytest.mark.slow
def test_a_day_later_the_zeros_and_the_overhead_camera_have_moved_and_nothing_else(config, drawn):
    measured, shifts = profile_named("measured"), []
    for before in drawn["measured"]:
        after = sample_scenario(config, measured, before.seed, day_later=True)
        old, new = before.rig.overhead_camera.mount, after.rig.overhead_camera.mount
        zeros = after.rig.zero_error_deg - before.rig.zero_error_deg
        shifts.append([*zeros, *(new.xyz_mm - old.xyz_mm), *(new.rpy_deg - old.rpy_deg)])
        changed = {key for key, flaw in after.flaws().items() if flaw != before.flaws()[key]}
        assert changed == {"zero_error_deg", "overhead_camera"}
        assert (after.cube, after.plate) == (before.cube, before.plate)
    assert np.std(shifts, axis=0)[:6] == pytest.approx([1.5, 1.0, 0.55, 1.8, 0, 0], rel=0.12)
    assert np.abs(shifts).max(axis=0)[6:] == pytest.approx([15] * 3 + [1] * 3, rel=0.03)
    same_rig = sample_scenario(config, measured, before.seed + 9, day_later=True).rig
    assert same_rig.zero_error_deg.tolist() == after.rig.zero_error_deg.tolist()


@pytest.mark.parametrize("frozen", [False, True])
def test_a_rig_is_calibrated_in_a_scene_and_a_drift_of_its_own(config, frozen):
    measured = profile_named("measured")
    own = calibration_scenario(config, measured, 2, frozen)
    assert own.conditions.zero_drift_deg.any() != frozen
    for episode in (sample_scenario(config, measured, seed) for seed in range(20, 30)):
        assert episode.flaws()["zero_error_deg"] == own.flaws()["zero_error_deg"]
        assert episode.flaws()["zero_drift_deg"] != own.flaws()["zero_drift_deg"]
        assert episode.cube != own.cube


def test_an_unknown_profile_lists_the_known():
    with pytest.raises(
        BadInputError, match=r"no profile 'kind'\. Choose from: ideal, measured, har"
    ):
        profile_named("kind")


def test_a_table_out_of_reach_is_refused(config):
    table = config.table.model_copy(update={"size": 0.3, "centre": (0.5, 0.5)})
    with pytest.raises(BadInputError, match="no room for the plate within the arm's reach"):
        sample_scenario(config.model_copy(update={"table": table}), profile_named("ideal"), 0)
