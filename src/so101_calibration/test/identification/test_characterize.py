"""`so101 characterize` on the twin, against the values that its rig was drawn with."""

import contextlib
import copy
import io
import json
from types import SimpleNamespace

import mujoco
import numpy as np
import pytest
from test_driver import Rig

from so101_bringup.cli import run
from so101_calibration.identification import grip, heating, report, sag
from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.measurements import conclude, of_kind
from so101_core.config import load_config
from so101_core.errors import BadInputError, CancelledError
from so101_core.joints import JOINTS
from so101_core.kinematics import load_model
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import read_calibration
from so101_hardware.driver.torques import HINGES, TorqueModel
from so101_hardware.dynamics_file import dynamics_path, load_dynamics
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES, profile_named
from so101_sim.world.rig import sample_rig
from so101_sim.world.scenario import sample_scenario

SEED = 6  # Its shoulder and elbow have 85 % of their strength.
TRUTH = sample_rig(load_config(), PROFILES["harsh"], SEED)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """Of a run that is interrupted once, in its fourth experiment, and then resumed."""
    folder, words = tmp_path_factory.mktemp("characterize"), io.StringIO()
    arguments = f"characterize --sim --profile harsh --seed {10 * SEED} --weight 60 --out {folder}"
    arguments = f"{arguments} --skip check --heating-time 20".split()

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stderr(words):
        for variable in ("XDG_DATA_HOME", "XDG_RUNTIME_DIR"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("x")))
        with patch.context() as once:
            once.setattr("so101_calibration.identification.response.measure", interrupt)
            assert run(arguments) == 1
        assert run(arguments) == 0, words.getvalue()
    assert "Resuming after: sag, weights 60 g, grip 60 g." in words.getvalue()
    assert words.getvalue().count("Experiment 1 of") == 1
    return folder


@pytest.fixture
def result(out):
    return json.loads((out / "results.json").read_text())


@pytest.mark.slow
def test_the_values_are_the_rigs(out, result):
    found = load_dynamics(out / "dynamics.json")

    def hinges(quantity):
        return found.of_drives(quantity, np.nan)[HINGES]

    assert hinges("strength") == pytest.approx(TRUTH.stiffness_scale[HINGES], rel=0.15)
    assert hinges("inertia") == pytest.approx([sts.ROTOR_INERTIA] * 3, rel=0.45)
    for e in result["estimates"]:
        if e["quantity"] == "inertia" and e["part"] in JOINTS[1:4]:
            assert abs(e["value"] - sts.ROTOR_INERTIA) < 2 * e["sigma"]
    assert hinges("friction") == pytest.approx([sts.DRY_FRICTION] * 3, abs=0.04)
    # With only 60 g, the shoulder bears little in the poses swept, so its share is the least sure.
    misses = np.abs(hinges("load_friction") - TRUTH.load_friction[HINGES])
    assert np.all(misses < (0.2, 0.12, 0.12))
    misses = np.abs(np.degrees(hinges("backlash")) - TRUTH.backlash_deg[HINGES] / 2)
    assert misses[-1] < 0.2
    assert np.nanmax(misses) < 0.4  # The heavier links may be flagged, with this much play.
    assert found.shoulder_pan.strength is None


@pytest.mark.slow
def test_masses_zeros_and_strengths_together_foretell_the_effort_of_new_poses(out, config):
    """Friction leaves each of them in doubt. The driver needs only this ratio."""
    plant, model = Rig(config, "harsh", SEED).twin.plant, load_model()
    poses, truths = [np.array([0, *hinges, model.level_roll, 0]) for hinges in sag.HELD_OUT], []
    for pose in poses:
        plant.put(pose - np.radians(TRUTH.zero_error_deg))
        mujoco.mj_forward(plant.model, plant.data)
        gravity = [plant.data.joint(name).qfrc_bias[0] for name in JOINTS[HINGES]]
        truths.append(gravity / TRUTH.stiffness_scale[HINGES])

    def miss(torques):
        efforts = [(torques.gravity(pose) / torques.strength[:5])[HINGES] for pose in poses]
        return np.sqrt(np.mean((np.array(efforts) - truths) ** 2))

    fitted = miss(TorqueModel(model, load_dynamics(out / "dynamics.json")))
    assert fitted < min(0.03, 0.7 * miss(TorqueModel(model)))


@pytest.mark.slow
def test_the_grip_holds_where_the_pads_friction_says_that_it_should(result, config):
    truth = sample_scenario(config, PROFILES["harsh"], 10 * SEED).conditions.jaw_friction
    for raw in of_kind(result["records"], "grip"):
        for force, (_, fell) in zip(grip.forces(raw, load_model()), raw["steps"], strict=True):
            assert fell or 2 * truth * force > 0.6 * raw["mass"] * 9.81


@pytest.mark.slow
@pytest.mark.parametrize(("profile", "seed"), [("measured", 200240), ("harsh", 200250)])
def test_no_pose_is_taken_from_which_the_arm_cannot_lift_itself(cli, tmp_path, profile, seed):
    skips = [f"--skip={name}" for name in ("grip", "response", "backlash", "heating", "check")]
    run = cli(
        "characterize", "--sim", "--profile", profile, "--seed", seed, "--out", tmp_path, *skips
    )
    assert run.status == 0, run.err


def test_the_slip_of_a_heavy_load_gives_the_pads_friction():
    raw = {"mass": 0.3, "steps": [[0.8, False], [0.05, False], [0.0, True]]}
    force, friction = (estimate.value for estimate in grip.fit(raw, load_model()))
    assert 2.4 < force < 4
    assert 2 * force * friction == pytest.approx(0.3 * 9.81, rel=0.01)


@pytest.mark.slow
def test_a_short_heating_is_flagged_and_a_long_one_fitted(result):
    values = {e["quantity"]: e["value"] for e in result["estimates"]}
    assert values["thermal resistance"] is None
    times = np.arange(0, 600, 0.5)
    heat = np.round(25.2 + 2 * 8 * (1 - np.exp(-times / (8 * 20))))
    rows = np.column_stack(
        [times, np.full(len(times), np.sqrt(2 * sts.MOTOR_7V4.resistance)), heat]
    )
    estimates, _ = heating.fit({"rows": rows, "room": 25, "volts": 5}, TorqueModel(load_model()))
    assert [e.value for e in estimates] == pytest.approx([20, 8], rel=0.15)


@pytest.mark.slow
def test_the_driver_uses_a_stored_file(out, config, tmp_path):
    def strength_error(expectation):
        torques = Rig(config, "harsh", SEED).start(expectation).driver.arm.torques
        return np.abs(torques.strength[HINGES] - TRUTH.stiffness_scale[HINGES]).mean()

    identity = read_calibration(Rig(config, "harsh", SEED).bus).identity
    dynamics_path(tmp_path, identity).write_bytes((out / "dynamics.json").read_bytes())
    assert strength_error(Expectation(fits=tmp_path)) < 0.6 * strength_error(Expectation())


@pytest.mark.parametrize("profile", ["ideal", "measured"])
@pytest.mark.slow
def test_a_twin_becomes_the_measured_arm(out, config, profile):
    path = out / "dynamics.json"
    twin, found = (
        Twin(config, sample_scenario(config, profile_named(profile, path), 0)),
        load_dynamics(path),
    )
    rig, lift = twin.scenario.rig, twin.plant.model.joint("shoulder_lift")
    assert rig.stiffness_scale[HINGES] == pytest.approx(TRUTH.stiffness_scale[HINGES], rel=0.15)
    assert (twin.plant.servos[1].volts, lift.armature[0]) == (5.0, found.shoulder_lift.inertia)
    assert rig.backlash_deg[3] == pytest.approx(2 * np.degrees(found.wrist_flex.backlash))
    json.dumps(twin.scenario.flaws())


@pytest.mark.parametrize("flaw", ["touched", "weight", "check"])
@pytest.mark.slow
def test_a_fit_that_the_data_do_not_support_is_refused(result, flaw):
    records = copy.deepcopy(result["records"])
    assert conclude(load_model(), records, (0,) * 5).dynamics is not None
    if flaw == "touched":
        for trial in records["sag"]["trials"][::3]:
            trial["error"][0] += 0.06
    elif flaw == "weight":
        for trial in records["weights 60 g"]["trials"]:
            trial["payload"] = 0.3
    else:
        records["check"] = {"before": [[0.01] * 3], "after": [[0.03] * 3]}
    findings = conclude(load_model(), records, (0,) * 5)
    assert findings.dynamics is None
    assert "Check that nothing touched the arm" in findings.objection


@pytest.mark.slow
def test_the_report_has_its_plots_and_escapes_text(out, result):
    page = (out / "report.html").read_text()
    assert (page.count("<img"), "http:" in page, "All of it is simulated" in page) == (
        6,
        False,
        True,
    )
    assert "<b>" not in report.page(result | {"arm": "<b>", "skipped": {"<b>": "<b>"}}, [])
    assert not list(out.glob("unfinished*"))


@pytest.mark.slow
def test_without_a_terminal_the_guided_parts_are_skipped(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("so101.session.twin.SimulatedOperator", lambda *_: None)
    skips = [word for name in ("response", "backlash", "heating") for word in ("--skip", name)]
    found = cli("characterize", "--sim", "--out", tmp_path, *skips, "--json").json
    assert "no terminal" in found["skipped"]["weights"]
    assert found["dynamics"]["weighed"] is False
    assert found["steady_error_deg"]["after"] < min(0.3, found["steady_error_deg"]["before"])


@pytest.mark.parametrize("declined", [{"release_cube"}, {"release_cube", "take_cube"}])
def test_giving_up_with_the_cube_in_the_jaws_never_goes_on_with_it(config, declined):
    rig, asked = Rig(config).start(), []
    owner = SimpleNamespace(do=lambda ask, _: asked.append(ask.kind) or ask.kind not in declined)
    ending = pytest.raises(CancelledError) if "take_cube" in declined else contextlib.nullcontext()
    with ending:
        assert grip.measure(ArmUnderTest(rig.driver, rig.clock, config), owner, 0.1) is None
    assert asked == ["offer_cube", "release_cube", "take_cube"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 2', '"version": 3', "has format version 3"),
        ('"supply": 5.0', '"supply": NaN', "supply"),
        ('"supply": 5.0', '"supply": 50', "supply: Input should be less"),
        ("so101-dynamics", "so101-alignment", "is not a dynamics file"),
    ],
)
@pytest.mark.slow
def test_a_bad_file_is_refused(out, tmp_path, old, new, words):
    path, text = tmp_path / "arm.json", (out / "dynamics.json").read_text()
    path.write_bytes(text.replace("supply", "SUPPLY").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_dynamics(path).supply == 5
    path.write_text(text.replace(old, new))
    with pytest.raises(BadInputError, match=words):
        load_dynamics(path)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("characterize --sim --port x", "either --port PATH or --sim"),
        ("characterize --sim --weight 0.1", "Give grams, from 50 to 300"),
        ("characterize --sim --skip sag", "Choose from: weights"),
        ("characterize --sim --heating-time nan", "Give 20 to 900 s"),
        ("characterize --sim --out /dev/null/x", "Not a directory"),
        ("eval --arm nowhere.json", "nowhere.json is not a file"),
        ("twin --link arm --arm nowhere.json", "nowhere.json is not a file"),
    ],
)
def test_bad_input_is_refused(cli, arguments, words):
    refused = cli(*arguments.split())
    assert (refused.status, words in refused.err) == (2, True), refused.err
