"""Temporal ensembling, and the alignment of chunks in time."""

import numpy as np
import pytest

from so101_act.rollout.ensembler import Prediction, TemporalEnsembler


@pytest.mark.parametrize("coefficient", [0.01, 0.0, -0.3])
def test_on_the_grid_it_is_the_papers_table_of_all_predictions(coefficient):
    chunks = np.random.default_rng(0).normal(size=(12, 5, 6))
    forecast = TemporalEnsembler(30, coefficient)
    for now, chunk in enumerate(chunks):
        forecast.add(Prediction(now / 30, chunk))
        column = [chunks[then, now - then] for then in range(max(0, now - 4), now + 1)]
        weights = np.exp(-coefficient * np.arange(len(column)))
        assert forecast.at(now / 30) == pytest.approx(weights @ column / weights.sum())


def test_chunks_of_one_motion_agree_whenever_they_were_seen():
    rng, forecast = np.random.default_rng(1), TemporalEnsembler(30, 0.01)
    for seen in np.sort(rng.uniform(0, 1, 8)):
        forecast.add(Prediction(seen, 40 * (seen + np.arange(60)[:, None] / 30)))
    for time in np.sort(rng.uniform(1, 1.9, 20)):
        assert forecast.at(time) == pytest.approx([40 * time])
    assert forecast.at(3.0) is None


def test_without_ensembling_only_the_newest_counts():
    forecast = TemporalEnsembler(30, None)
    for value in (1.0, 5.0):
        forecast.add(Prediction(0.0, np.full((9, 1), value)))
    assert forecast.at(0.1) == [5.0]


def test_a_held_last_row_stands_until_the_next_chunk_and_is_not_averaged_with_it():
    ensembler = TemporalEnsembler(30, 0.01, hold_last_row=True)
    ensembler.add(Prediction(0.0, np.array([[1.0], [2.0]])))
    assert ensembler.at(5.0) == [2.0]
    ensembler.add(Prediction(4.9, np.array([[7.0]])))
    assert ensembler.at(5.0) == [7.0]
    ensembler.clear()
    assert ensembler.at(5.0) is None
