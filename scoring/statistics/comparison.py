"""Whether one model is better than another, and which cannot be told from the leader."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.arrays import Floats
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.metric import AnyMetric, MacroF1Tally
from pagelens.scoring.notes import InputError, examples, quoted
from pagelens.scoring.scores import JSON_FORMAT, Row, Scores, frame, model_columns
from pagelens.scoring.statistics import resampling
from pagelens.scoring.statistics.resampling import EQUAL_WITHIN, SIGNIFICANCE, Interval, Pair

if TYPE_CHECKING:
    import pandas as pd

Change = Literal["fixed", "broke", "both"]
"""Only B is right, only A is, or both are wrong."""


class Record(NamedTuple):
    """How often B does better than A, the same, and worse."""

    wins: int
    ties: int
    losses: int

    @classmethod
    def of(cls, gains: Floats) -> "Record":
        wins, losses = int((gains > EQUAL_WITHIN).sum()), int((gains < -EQUAL_WITHIN).sum())
        return cls(wins, len(gains) - wins - losses, losses)


@dataclass(frozen=True)
class Difference:
    """B against A on one metric. With too few items there is no interval and no p."""

    metric: AnyMetric
    a: float
    b: float
    interval: Interval | None
    p: float | None
    record: Record

    @property
    def value(self) -> float:
        """B − A."""
        return self.b - self.a if abs(self.b - self.a) > EQUAL_WITHIN else 0.0

    @property
    def gain(self) -> float:
        """Above 0 where B is better, whichever way the metric points."""
        return self.metric.sign * self.value

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def items(self) -> int:
        return sum(self.record)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two models on the same items of one partition. A is the baseline."""

    scores: Scores
    a: ModelId
    b: ModelId
    partition: str
    differences: Mapping[str, Difference]
    """By key, for the metrics that both models have."""

    @property
    def main(self) -> Difference | None:
        """The difference on the ranking metric."""
        return self.differences.get(self.scores.ranking_metric.key)

    @property
    def is_regression(self) -> bool:
        """Whether B is worse on the ranking metric at p < 0.05. With too few items, any drop counts."""
        if self.main is None:
            key = quoted(self.scores.ranking_metric.key)
            raise InputError(f"The two models do not both have a score for {key}, so neither is worse.")
        return self.main.gain < 0 and (self.main.p is None or self.main.significant)

    def over_partitions(self, metric: AnyMetric) -> Record:
        pairs = [paired(self.scores, self.a, self.b, metric, name) for name in self.scores.partitions]
        return Record.of(metric.sign * np.array([b.value - a.value for a, b in filter(None, pairs)]))

    def table(self) -> "pd.DataFrame":
        """A row per metric."""
        return frame([{"metric": metric.key} | self._figures(metric) for metric in self.scores.metrics])

    def to_json(self) -> Row:
        """Everything, as `pagelens compare --json` prints it."""
        scores, several = self.scores, len(self.scores.partitions) > 1
        metrics = {metric.key: self._figures(metric) for metric in scores.metrics}
        for key, difference in self.differences.items() if several else ():
            metrics[key]["partitions"] = self.over_partitions(difference.metric)._asdict()
        return {
            "format": JSON_FORMAT,
            "benchmark": scores.benchmark.name,
            "settings": scores.options,
            **{
                side: model_columns(model) | {"coverage": scores.coverage(model)._asdict()}
                for side, model in (("a", self.a), ("b", self.b))
            },
            "partition": self.partition,
            "regression": self.is_regression if self.main else None,
            "metrics": metrics,
            "notes": [asdict(note) for note in scores.notes],
        }

    def _figures(self, metric: AnyMetric) -> Row:
        if not (found := self.differences.get(metric.key)):
            a, b = (self.scores.value_in(model, metric, self.partition) for model in (self.a, self.b))
            return {"a": a, "b": b} | dict.fromkeys(["difference", "low", "high", "p", *Record._fields])
        low, high = found.interval or (None, None)
        figures = {"a": found.a, "b": found.b, "difference": found.value, "low": low, "high": high}
        return figures | {"p": found.p} | found.record._asdict()


class Standing(NamedTuple):
    """A model's ranking metric in one partition."""

    value: float
    interval: Interval | None
    p: float | None
    """Against the leader, Holm-corrected. None for the leader, and where there are too few items."""

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE


def compare(scores: Scores, a: str | ModelId, b: str | ModelId, partition: str | None = None) -> Comparison:
    """B against A, which may be any models of the benchmark. The partition is by default A's median one."""
    first, second = scores.benchmark.find_model(a), scores.benchmark.find_model(b)
    both = scores.of_models((first, second))
    if partition is not None and partition not in both.partitions:
        raise InputError(f"There is no partition {quoted(partition)}. There are {examples(both.partitions)}.")
    return compare_within(both, first, second, partition or both.median_partition(first))


@memoised
def compare_within(scores: Scores, a: ModelId, b: ModelId, partition: str) -> Comparison:
    """Two of the scored models, on the ranking metric and the common items of them all."""
    pairs = {metric: pair for metric in scores.metrics if (pair := paired(scores, a, b, metric, partition))}
    tallies = list(pairs.values())
    tests = zip(resampling.difference_intervals(tallies), resampling.p_values(tallies), strict=True)
    differences = {}
    for (metric, (of_a, of_b)), (interval, p) in zip(pairs.items(), tests, strict=True):
        record = Record.of(metric.sign * (of_b.per_item - of_a.per_item))
        differences[metric.key] = Difference(metric, of_a.value, of_b.value, interval, p, record)
    return Comparison(scores, a, b, partition, differences)


@memoised
def against_leader(scores: Scores, partition: str) -> dict[ModelId, Standing]:
    """For each ranked model that is scored in the partition, best first."""
    metric, ranked = scores.ranking_metric, scores.ranked()
    tallies = {model: tally for model in ranked if (tally := scores.tally(model, metric, partition))}
    pairs = {m: pair for m in ranked[1:] if (pair := paired(scores, ranked[0], m, metric, partition))}
    corrected = dict(zip(pairs, resampling.holm(resampling.p_values(list(pairs.values()))), strict=True))
    intervals = resampling.score_intervals(list(tallies.values()))
    return {
        model: Standing(tally.value, interval, corrected.get(model))
        for (model, tally), interval in zip(tallies.items(), intervals, strict=True)
    }


def paired(scores: Scores, a: ModelId, b: ModelId, metric: AnyMetric, partition: str) -> Pair | None:
    """Both models' counts on the items that both are scored on. Sets may differ in their queries."""
    of_a, of_b = (scores.tally(model, metric, partition) for model in (a, b))
    if of_a is None or of_b is None:
        return None
    if not np.array_equal(of_a.items, of_b.items):
        of_a, of_b = of_a.only(of_b.items), of_b.only(of_a.items)
    if isinstance(of_a, MacroF1Tally) and isinstance(of_b, MacroF1Tally):
        most = max(of_a.class_count, of_b.class_count)  # a model may name classes of its own
        of_a, of_b = replace(of_a, class_count=most), replace(of_b, class_count=most)
    return (of_a, of_b) if len(of_a.items) else None
