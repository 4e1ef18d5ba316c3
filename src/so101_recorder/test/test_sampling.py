"""From cycles and pictures to frames, and from frames back to ticks."""

import numpy as np
import pytest

from harness.synthetic import GAINS, TASK
from so101_core.errors import BadInputError
from so101_core.history import FrameHistory
from so101_core.ports import LazyFrame
from so101_data.framing import fit
from so101_data.reader import Dataset
from so101_data.spec import Sample, Spec
from so101_data.units import from_ticks, to_ticks
from so101_data.writer import DatasetWriter, EncoderBehindError
from so101_hardware.bus.replies import ServoTelemetry
from so101_hardware.calibration.joint_map import Calibration, JointCalibration
from so101_hardware.driver.cycle import Cycle
from so101_recorder.replay import load_replay
from so101_recorder.sampler import Sampler

ARM = Calibration(tuple(JointCalibration(0, 900 + n, 3100, n % 2) for n in range(6)))
SPEC = Spec(ARM.identity, {"wrist": (16, 16)})


def cycle(time):
    """Positions count milliseconds."""
    reading = ServoTelemetry(1000 + round(1000 * time), 0, 0.25, 5.0, 30.0, 0.1, 0)
    return Cycle(time, [reading] * 6, np.full(6, 2000.0), np.full((3, 6), 16), ARM)


def test_a_frame_has_the_nearest_cycle_and_no_picture_from_its_future(tmp_path):
    times = np.cumsum(np.random.default_rng(0).uniform(0.005, 0.02, 80))
    camera, grey = FrameHistory(64), np.full((16, 16, 3), 99, np.uint8)
    arrivals = np.arange(-1, 40) / 25 + 0.001
    for arrival in arrivals:
        camera.add(arrival, LazyFrame(arrival - 0.06, lambda: grey))
    with DatasetWriter(tmp_path, SPEC) as writer:
        sampler = Sampler(writer, SPEC, {"wrist": camera}, cycle(0.0))
        sampler.start(TASK)
        for time in times:
            sampler.feed(cycle(time))
        sampler.finish("success")
    dataset = Dataset(tmp_path)
    table, capture = dataset.table(dataset.episodes[0]), dataset.capture(dataset.episodes[0])
    due, read = np.arange(int(times[-1] * 30) + 1) / 30, np.append(0, times)
    nearest = read[np.abs(read - due[:, None]).argmin(axis=1)]
    assert capture["time"] == pytest.approx(nearest)
    assert to_ticks(table["observation.state"], ARM)[:, 0] == pytest.approx(
        1000 * nearest + 1000, 1e-3
    )
    assert (to_ticks(table["action"], ARM) == 2000).all()
    assert capture["time.wrist"] == pytest.approx(arrivals[arrivals.searchsorted(due) - 1] - 0.06)


def test_a_pause_in_the_readings_spoils_the_episode_and_not_the_motion(tmp_path):
    with DatasetWriter(tmp_path, spec := Spec(ARM.identity)) as writer:
        sampler = Sampler(writer, spec, {}, cycle(0.0))
        sampler.start(TASK)
        for time in (0.01, 0.9, 0.91):
            sampler.feed(cycle(time))
        with pytest.raises(EncoderBehindError, match=r"No readings came for 0\.9 s"):
            sampler.finish("success")
    assert writer.episodes == 0


@pytest.mark.parametrize("units", ["degrees", "percent"])
def test_ticks_come_back_from_stored_values(units):
    ticks = np.random.default_rng(1).integers(906, 3100, (200, 6))
    assert (to_ticks(from_ticks(ticks, ARM, units).astype(np.float32), ARM, units) == ticks).all()


@pytest.mark.parametrize("size", [(40, 30), (30, 30), (20, 60), (64, 16)])
def test_a_picture_is_cropped_and_never_squeezed(size):
    rows, columns = np.mgrid[:360, :640]
    disc = 255 * (np.hypot(rows - 179.5, columns - 319.5) < 50).astype(np.uint8)
    lit = fit(np.dstack([disc] * 3), size)[..., 0] > 127
    assert lit.shape == size[::-1]
    assert lit.any(axis=0).sum() == lit.any(axis=1).sum() > 0
    assert (lit == lit[::-1, ::-1]).all()


@pytest.mark.parametrize(
    ("pan", "options", "words"),
    [
        ([0, 1], {"index": 1}, "no episode 1"),
        ([0, 1], {"units": "percent"}, "is in degrees"),
        ([0, 1], {"calibration": Calibration(ARM.joints[::-1])}, "add --other-arm"),
        ([0, 1, 2048], {}, "shoulder_pan's action is 2048 at frame 2"),
        ([0, 1, 60], {}, "shoulder_pan jumps 59 deg at frame 2"),
    ],
)
def test_what_should_not_be_played_is_refused(tmp_path, pan, options, words):
    with DatasetWriter(tmp_path, Spec(ARM.identity)) as writer:
        writer.begin(TASK, GAINS)
        for frame, angle in enumerate(pan):
            writer.add(Sample(frame / 30, np.zeros(6), angle * np.eye(6)[0]))
        writer.commit("success")
    with pytest.raises(BadInputError, match=words):
        load_replay(
            Dataset(tmp_path), **{"index": 0, "calibration": ARM, "max_speed": 3.5} | options
        )


def test_anothers_dataset_is_played_only_in_units_that_are_named(tmp_path):
    with DatasetWriter(tmp_path, Spec("another", units="percent")) as writer:
        writer.begin(TASK, GAINS)
        writer.add(Sample(0.0, np.full(6, 100.0), np.full(6, 100.0)))
        writer.commit("success")
    (tmp_path / "so101/dataset.json").unlink()
    with pytest.raises(BadInputError, match="Give --units"):
        load_replay(Dataset(tmp_path), 0, ARM, 3.5)
    script = load_replay(Dataset(tmp_path), 0, ARM, 3.5, "percent")
    assert script.goals.tolist() == [[3100, 901, 3100, 903, 3100, 905]]
