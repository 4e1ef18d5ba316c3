import numpy as np
import pytest

from harness.doctor_trial import POSTURES, Trial, run_trial
from so101_core.joints import JOINTS
from so101_diagnostics.health.monitors import CameraWatch, Level, ServoSample, ServoWatch
from so101_sim.faults.fault_names import FAULT_KINDS

DESIGNED = (
    "no_port no_reply chain_break wrong_id wrong_baud duplicate_id flaky_link voltage overheat "
    "overload torque_off jam inverted range_too_wide calibration_mismatch dead_servo"
)
CASES = [
    (
        f"{name}:{JOINTS[joint]}" if kind.joints else name,
        kind.code,
        JOINTS[joint] if kind.joints else None,
    )
    for name, kind in FAULT_KINDS.items()
    if kind.code
    for joint in sorted({kind.joints[len(name) % len(kind.joints)], 5} if kind.joints else {0})
]


def first(config, *faults, **options):
    outcome = run_trial(Trial(faults, **options), config)
    assert not outcome.tripped
    assert outcome.seconds < 25
    return outcome.diagnosis.findings[0], outcome


def test_the_twin_can_have_every_code():
    assert {kind.code for kind in FAULT_KINDS.values()} - {None} == set(DESIGNED.split())


@pytest.mark.parametrize(("fault", "code", "joint"), CASES)
def test_each_fault_is_named(config, fault, code, joint):
    found, _ = first(config, fault, seed=len(fault))
    assert found.code == code
    assert joint in (None, found.joint)
    assert found.evidence.endswith(".")
    assert found.next_step.endswith(".")


@pytest.mark.parametrize("posture", POSTURES)
def test_a_healthy_arm_gets_no_finding_and_stays_where_it_was(config, posture):
    outcome = run_trial(Trial(["echo"], "harsh", 1, posture, camera=True, file=True), config)
    assert outcome.diagnosis.findings == []
    assert [text[:17] for text in outcome.diagnosis.unchecked] == ["wrist_roll's zero"]
    assert not outcome.tripped
    assert outcome.seconds < 25
    assert outcome.moved < 0.12 or posture == "fallen"


@pytest.mark.parametrize(
    ("fault", "asked", "words"),
    [
        ("chain_break", 1, "It was loose: the cable from the wrist_roll servo to the gripper"),
        ("broken_cable", 2, "It is broken: the cable from the wrist_roll servo"),
        ("bad_socket", 3, "the wrist_roll servo's outgoing socket"),
        ("dead_servo", 3, "Replace the gripper servo"),
    ],
)
def test_hands_are_guided_cheapest_step_first(config, fault, asked, words):
    found, outcome = first(config, fault)
    assert outcome.asked == ("blinking", "reseat_cable", "swap_cable", "connect_alone")[: asked + 1]
    assert words in f"{found.evidence} {found.next_step}"


@pytest.mark.parametrize("fault", ["chain_break", "dead_servo", "locked_up"])
def test_without_an_owner_a_silent_gripper_is_blamed_on_the_last_cable(config, fault):
    found, _ = first(config, fault, operator=False)
    assert (found.code, found.joint) == ("chain_break", "gripper")
    assert "Reseat the cable from the wrist_roll servo to the gripper servo" in found.next_step


def test_only_eyes_can_tell_a_mirrored_jaw_and_without_them_it_says_so(config):
    assert "wrist camera" in first(config, "mirrored", operator=False, camera=True)[0].evidence
    assert "operator" in first(config, "mirrored", "wrist_camera_covered", camera=True)[0].evidence
    blind = run_trial(Trial(["mirrored"], operator=False), config).diagnosis
    assert blind.findings == []
    assert "the bus cannot tell" in blind.unchecked[-1]


def test_a_jaw_that_the_table_stops_is_not_called_jammed(config):
    fallen = {"profile": "homemade", "seed": 80293, "posture": "fallen"}
    alone = run_trial(Trial(operator=False, **fallen), config).diagnosis
    assert alone.findings == []
    assert "the hand lies on the table" in alone.unchecked[-1]
    helped = run_trial(Trial(**fallen), config)
    assert (helped.diagnosis.findings, helped.asked) == ([], ("fold", "jaws_shut"))
    blocked = run_trial(Trial(["obstruction:gripper"], **fallen), config).diagnosis.findings[0]
    assert (blocked.code, blocked.joint) == ("jam", "gripper")


@pytest.mark.parametrize(
    ("faults", "profile", "seed", "code"),
    [
        (["uncalibrated:wrist_flex"], "harsh", 81168, "calibration_mismatch"),
        (["inverted:shoulder_pan", "calibration_mismatch"], "measured", 81164, "inverted"),
        (["calibration_mismatch", "jam:shoulder_lift"], "measured", 81164, "jam"),
    ],
)
def test_a_wrong_calibration_does_not_make_a_heavy_arm_a_jam(config, faults, profile, seed, code):
    assert first(config, *faults, profile=profile, seed=seed, posture="fallen")[0].code == code


def test_two_servos_whose_readings_merge_are_still_told_apart(config):
    found, _ = first(config, "duplicate_id:wrist_flex", profile="ideal", seed=50110, operator=False)
    assert (found.code, found.joint) == ("duplicate_id", "wrist_flex")


def test_blinking_at_the_wrong_voltage_is_not_taken_for_an_overload(config):
    assert first(config, "voltage", "bad_socket")[0].code == "chain_break"


def test_a_jam_comes_before_the_calibration(config):
    found, _ = first(config, "range_too_wide", "jam:elbow_flex")
    assert (found.code, found.joint) == ("jam", "elbow_flex")
    assert "or the calibration will be wrong" in found.next_step


def test_another_arms_file_is_named(shared_data, cli):
    path = shared_data / "calibration/current/a_follower.json"
    run = cli("doctor", "--sim", "--calibration", path, "--json")
    assert (run.status, run.json["findings"][0]["code"]) == (1, "calibration_mismatch")
    assert "offset 530, range 866 to 3231" in run.json["findings"][0]["evidence"]


def test_a_healthy_arm_sends_the_search_on(cli):
    run = cli("doctor", "--sim")
    assert run.status == 0
    assert "the search moves to the dataset or the policy" in run.out


def servo_status(heating=0.0, loss=0.0, **last):
    watch = ServoWatch(5, 60)
    for time in np.arange(0, 30, 0.04):
        values = {"responding": True, "voltage": 5.0, "alarms": (), "tracking_error": 0.0} | last
        temperature = round(35 + heating * time / 60)
        watch.add(
            ServoSample(
                time, link_errors=round(100 * loss * time), temperature=temperature, **values
            )
        )
    return watch, watch.status(30.0)


@pytest.mark.parametrize(
    ("change", "level", "words"),
    [
        ({"loss": 0.02, "heating": 2}, Level.OK, "Healthy"),
        ({"responding": False}, Level.ERROR, "the cable from the wrist_roll servo"),
        ({"alarms": ("overload",)}, Level.ERROR, "Clear whatever it pushes against"),
        ({"heating": 12}, Level.WARN, "Getting hot, at 41 C"),
        ({"voltage": 4.2}, Level.WARN, "Only 4.2 V"),
        ({"loss": 0.2}, Level.WARN, "20% of replies are lost"),
        ({"tracking_error": -0.2}, Level.WARN, "11 deg off"),
    ],
)
def test_live_health_says_what_to_do(change, level, words):
    watch, status = servo_status(**change)
    assert (status.level, words in status.message) == (level, True), status
    trend = float(status.values["temperature_trend_c_per_min"])
    assert trend == pytest.approx(change.get("heating", 0), abs=1.1)
    assert watch.status(32.0).level == Level.STALE


@pytest.mark.parametrize(
    ("rate", "delay", "now", "level", "words"),
    [
        (30, 0.08, 5, Level.OK, "Healthy"),
        (15, 0.08, 5, Level.WARN, "15 frames a second, not 30"),
        (30, 0.5, 5, Level.WARN, "0.50 s late"),
        (30, 0.08, 8, Level.ERROR, "No frame for 3 s"),
    ],
)
def test_live_health_of_a_camera(rate, delay, now, level, words):
    watch = CameraWatch(30)
    assert watch.status(0).level == Level.STALE
    for arrival in np.arange(1, 5, 1 / rate):
        watch.add(arrival - delay, arrival)
    status = watch.status(now)
    assert (status.level, words in status.message) == (level, True), status
