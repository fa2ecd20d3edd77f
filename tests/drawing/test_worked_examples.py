import re

import pytest

from pagelens import scoring
from pagelens.views.kinds import views_of
from pagelens.views.scene import NoPictures, Scene

from support.folders import PACKETS, PAGES


@pytest.mark.parametrize(
    ("folder", "ap"), [(PACKETS, "hits"), (PAGES, "hits"), (PAGES, "min"), (PAGES, "all")]
)
@pytest.mark.parametrize(("k", "iou", "tolerance"), [(1, 0.3, 0), (5, 0.8, 1), (50, 1, 3)])
def test_each_working_comes_to_the_live_score(folder, ap, k, iou, tolerance):
    scores = scoring.score(folder, scoring.Settings(ap=ap, k=k, iou=iou, tolerance=tolerance))
    for metric in scores.metrics:
        example = views_of(Scene(scores, NoPictures())).worked_example(metric)
        arithmetic = re.sub("[a-z]", "", example.working).translate(str.maketrans("×÷−", "*/-"))
        assert eval(arithmetic) == pytest.approx(example.value, abs=1e-4), metric.key


@pytest.mark.parametrize(
    ("folder", "settings", "key", "working"),
    [
        (PAGES, {"k": 5}, "precision", "2 found ÷ 5 places"),
        (PACKETS, {"iou": 1}, "typed_iou_f1", "2 × 1 match ÷ (4 true + 3 predicted)"),
        (PACKETS, {"tolerance": 0}, "boundary_f1", "2 × 1 match ÷ (3 true boundaries + 2 predicted)"),
    ],
)
def test_examples_follow_the_settings(folder, settings, key, working):
    scores = scoring.score(folder, scoring.Settings(**settings))
    assert views_of(Scene(scores, NoPictures())).worked_example(scores.metric(key)).working == working
