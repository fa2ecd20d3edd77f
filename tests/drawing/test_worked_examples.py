import re

import pytest

from pagelens import scoring
from pagelens.views.worked_examples import worked_example

from support.folders import PACKETS, PAGES


@pytest.mark.parametrize(
    ("folder", "ap"), [(PACKETS, "hits"), (PAGES, "hits"), (PAGES, "min"), (PAGES, "all")]
)
def test_each_working_comes_to_the_live_score(folder, ap):
    scores = scoring.score(folder, scoring.Settings(ap=ap, k=3, iou=0.3))
    for metric in scores.metrics:
        example = worked_example(scores, metric)
        arithmetic = re.sub("[a-z]", "", example.working).translate(str.maketrans("×÷−", "*/-"))
        assert eval(arithmetic) == pytest.approx(example.value, abs=1e-4), metric.key
