"""A task with nothing but records and a metric: by how many degrees is a page turned?"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from pagelens.scoring.base.benchmark import Benchmark, ModelId, Results
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.config import Config
from pagelens.scoring.core.metric import Metric, Tally
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.wording.scope import extent
from pagelens.views.kinds import views_of
from pagelens.views.report.page import Report
from pagelens.views.scene import NoPictures, Scene


@dataclass(frozen=True, eq=False, kw_only=True)
class Angles(Results):
    degrees: np.ndarray
    """NaN where the model gave no answer."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Rotations(Benchmark[Angles]):
    kind = "rotation"
    truth: dict[str, int]

    @property
    def item_names(self):
        return list(self.truth)

    def content(self, models):
        return {"truth": self.truth, "results": {model: self.results[model].degrees for model in models}}


class Turns(NamedTuple):
    items: np.ndarray
    unanswered: np.ndarray
    error: np.ndarray


class RotationScores(Scores):
    declarations = (
        Metric(
            key="upright",
            title="Upright pages",
            tally=lambda turns: Tally.averaged(turns.items, turns.error == 0),
        ),
    )
    ranking_keys = ("upright",)

    def tally(self, model, metric, partition):
        error = self.benchmark.results[model].degrees - list(self.benchmark.truth.values())
        return metric.count(Turns(self.benchmark.sliced_items, np.flatnonzero(np.isnan(error)), error))


GOOD, POOR = ModelId("s", "good"), ModelId("s", "poor")


@pytest.fixture
def scores():
    answers = {POOR: [0, 0, np.nan, 0], GOOD: [0, 90, 180, 0]}
    benchmark = Rotations(
        folder=Path("turned"),
        config=Config(),
        truth={"a": 0, "b": 90, "c": 180, "d": 270},
        results={model: Angles(source="", degrees=np.array(own)) for model, own in answers.items()},
    )
    return RotationScores(benchmark, list(answers), Settings())


def test_it_is_scored_and_ranked(scores):
    rows = [(row["model"], row["metrics"], row["coverage"]["answered"]) for row in scores.to_json()["models"]]
    assert rows == [("good", {"upright": 0.75}, 4), ("poor", {"upright": 0.25}, 3)]
    assert extent(scores) == "4 items" and scores.changing_items("all").tolist() == [1, 2]


def test_it_has_a_briefing_a_comparison_and_a_report(scores):
    scene = Scene(scores, NoPictures())
    cases = views_of(scene).disagreements(POOR, GOOD, scores.ranking_metric).cases
    assert cases == {"fixed": [1, 2], "broke": [], "both": [3]}
    assert "Upright pages" in views_of(scene).metric_card(scores.ranking_metric)
    report = Report(scores, "all", None).html().decode()
    assert "75.0%" in report and "Only good is right: 2 cases" in report
