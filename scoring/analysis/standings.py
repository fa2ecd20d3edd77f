"""Each model's score with its interval, and its test against the leader."""

from typing import NamedTuple

from pagelens.scoring.analysis.comparison import paired_samples
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.statistics import resampling
from pagelens.scoring.statistics.ranking import headline, passes_by_not_answering
from pagelens.scoring.statistics.resampling import SIGNIFICANCE, Interval, items_of


class Standing(NamedTuple):
    """A model's ranking metric, over all partitions."""

    value: float
    items: int
    """How many different documents, images or queries the score rests on."""
    interval: Interval | None
    p: float | None
    """Against the leader, as `compare` gives it. None for the leader, and where there are too few items."""
    holm_p: float | None
    """The same, corrected for the number of models."""

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def fails_holm(self) -> bool:
        return self.differs and self.holm_p is not None and self.holm_p >= SIGNIFICANCE


@memoised
def against_leader(scores: Scores) -> dict[ModelId, Standing]:
    """The standing of each ranked model, best first."""
    metric, ranked = scores.ranking_metric, scores.ranked()
    samples = [scores.sample(model, metric) for model in ranked]
    pairs = {m: pair for m in ranked[1:] if (pair := paired_samples(scores, ranked[0], m, metric, None))}
    tests = resampling.p_values(list(pairs.values()))
    p, holm_p = (dict(zip(pairs, values, strict=True)) for values in (tests, resampling.holm(tests)))
    return {
        model: Standing(headline(sample), len(items_of(sample)), interval, p.get(model), holm_p.get(model))
        for model, sample, interval in zip(ranked, samples, resampling.score_intervals(samples), strict=True)
    }


@memoised
def held_back(scores: Scores) -> list[ModelId]:
    """The models that are ranked behind one with no better score, because of what they did not answer."""
    metric = scores.ranking_metric
    samples = {model: scores.sample(model, metric) for model in scores.ranked()}
    return [
        model
        for model, own in samples.items()
        if any(passes_by_not_answering(metric, own, rival) for rival in samples.values())
    ]
