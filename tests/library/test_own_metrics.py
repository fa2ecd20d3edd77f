"""A user's metric gives right figures, or an error that names it."""

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring import Metric, Tally


def test_a_class_is_aggregated_as_the_metric_is():
    def weighted(answers):
        weights = np.array([1, 10, 1])
        return Tally.summed(answers.images, weights * answers.right, weights)

    metric = Metric(key="weighted", title="Weighted", task="classification", tally=weighted)
    truth, answers = {"1": "a", "2": "a", "3": "b"}, {"1": "a", "2": "b", "3": "b"}
    table = scoring.evaluate(truth, {"m": answers}, metrics=[metric]).per_class()
    assert table["weighted"].tolist() == pytest.approx([1 / 11, 1])
    assert table["accuracy"].tolist() == [0.5, 1]
