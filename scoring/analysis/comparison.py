"""Whether one model is better than another, how sure that is, and how many more labels would settle it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import paired
from pagelens.scoring.base.scores import JSON_FORMAT, Row, Scores, frame, model_columns
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.statistics import resampling
from pagelens.scoring.statistics.ranking import (
    EQUAL_WITHIN,
    headline,
    item_gains,
    passes_by_not_answering,
    pooled,
)
from pagelens.scoring.statistics.resampling import SIGNIFICANCE, Interval, Pair, units_of
from pagelens.scoring.statistics.rounding import rounded_up

if TYPE_CHECKING:
    import pandas as pd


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
    unearned: Literal["a", "b"] | None = None
    """The side that matches or beats the other only because of items that it did not answer."""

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
        """Whether the test calls the models different, at p < 0.05."""
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def items(self) -> int:
        """How many different documents, images, queries or groups were compared."""
        return sum(self.record)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two models on the same items, as `compare` returns them. A is the baseline.

    Attributes:
        partition: The partition that was named, or else A's median one.
        differences: That partition's `Difference` for each metric that both models have, by key.
        overall: The same over all partitions, where each score is a median. With one partition, the two
            are equal.
        named: Whether a partition was named. The verdict is then that partition's.
        among: The scores of all the models that the two were picked from, for Holm's correction.
    """

    scores: Scores
    a: ModelId
    b: ModelId
    partition: str
    differences: Mapping[str, Difference]
    named: bool = False
    among: Scores | None = None

    @property
    def overall(self) -> Mapping[str, Difference]:
        return differences_of(self.scores, self.a, self.b, None)

    @property
    def reported(self) -> Mapping[str, Difference]:
        """The differences that the verdict rests on: `overall`, unless a partition was named."""
        return self.differences if self.named else self.overall

    @property
    def scope(self) -> str | None:
        """The partition that the verdict is about, or None for all of them."""
        return self.partition if self.named else None

    @property
    def main(self) -> Difference | None:
        """The difference on the ranking metric in `partition`."""
        return self.differences.get(self.scores.ranking_metric.key)

    @property
    def verdict(self) -> Difference | None:
        """The reported difference on the ranking metric."""
        return self.reported.get(self.scores.ranking_metric.key)

    @property
    def is_regression(self) -> bool:
        """Whether the verdict is that B is worse, at p < 0.05. With too few items, any drop counts.

        A model that keeps up only by not answering is the worse one.
        """
        if (found := self.verdict) is None:
            key = quoted(self.scores.ranking_metric.key)
            raise InputError(f"The two models do not both have a score for {key}, so neither is worse.")
        if found.unearned:
            return found.unearned == "b"
        return found.gain < 0 and (found.p is None or found.significant)

    @cached_property
    def fails_holm(self) -> bool:
        """Whether a significant verdict is lost when the better model's tests against all others count."""
        found, among = self.verdict, self.among or self.scores
        if found is None or found.p is None or not found.significant or found.unearned:
            return False
        others = [model for model in among.models if model not in (self.a, self.b)]
        if found.p * (1 + len(others)) < SIGNIFICANCE:  # it passes whatever the other tests give
            return False
        better = self.b if found.gain > 0 else self.a
        pairs = [paired_samples(among, better, model, found.metric, self.scope) for model in others]
        corrected = resampling.holm([found.p, *resampling.p_values([pair for pair in pairs if pair])])[0]
        return corrected is not None and corrected >= SIGNIFICANCE

    def over_partitions(self, metric: AnyMetric) -> Record:
        """In how many partitions B does better than A on a metric, the same, and worse."""
        of_a, of_b = paired_samples(self.scores, self.a, self.b, metric, None) or ((), ())
        return Record.of(metric.sign * np.array([b.value - a.value for a, b in zip(of_a, of_b, strict=True)]))

    def table(self, *, overall: bool = False) -> "pd.DataFrame":
        """A DataFrame with a row for each metric: both scores, B − A, its interval, p and the wins.

        Args:
            overall: Give the figures over all partitions, instead of those of `partition`.
        """
        partition = None if overall else self.partition
        return frame([{"metric": m.key} | self._figures(m, partition) for m in self.scores.metrics])

    def to_json(self) -> Row:
        """Everything, as `pagelens compare --json` prints it."""
        scores, several = self.scores, len(self.scores.partitions) > 1
        metrics = {metric.key: self._figures(metric, self.partition) for metric in scores.metrics}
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
            "regression": self.is_regression if self.verdict else None,
            "fails_holm": self.fails_holm,
            "overall": {metric.key: self._figures(metric, None) for metric in scores.metrics},
            "metrics": metrics,
            "notes": [asdict(note) for note in scores.notes],
        }

    def _figures(self, metric: AnyMetric, partition: str | None) -> Row:
        if not (found := (self.overall if partition is None else self.differences).get(metric.key)):
            samples = (self.scores.sample(model, metric, partition) for model in (self.a, self.b))
            a, b = (headline(sample) if sample else None for sample in samples)
            return {"a": a, "b": b} | dict.fromkeys(["difference", "low", "high", "p", *Record._fields])
        low, high = found.interval or (None, None)
        figures = {"a": found.a, "b": found.b, "difference": found.value, "low": low, "high": high}
        return figures | {"p": found.p} | found.record._asdict()


def compare(scores: Scores, a: str | ModelId, b: str | ModelId, partition: str | None = None) -> Comparison:
    """B against A, which may be any models of the benchmark. Holm's correction counts the scored ones."""
    first, second = scores.benchmark.find_model(a), scores.benchmark.find_model(b)
    both = scores.of_models((first, second))
    if partition is not None and partition not in both.partitions:
        raise InputError(f"There is no partition {quoted(partition)}. There are {examples(both.partitions)}.")
    among = scores.of_models((*scores.models, first, second))
    return replace(compare_within(both, first, second, partition), among=among)


def compare_within(scores: Scores, a: ModelId, b: ModelId, partition: str | None = None) -> Comparison:
    """Compare two of the scored models, keeping the ranking metric and the common items of all of them."""
    chosen = partition or scores.median_partition(a)
    differences = differences_of(scores, a, b, chosen if len(scores.partitions) > 1 else None)
    return Comparison(scores, a, b, chosen, differences, named=partition is not None)


@memoised
def differences_of(scores: Scores, a: ModelId, b: ModelId, partition: str | None) -> dict[str, Difference]:
    """B against A on each metric that both have, in one partition or, with None, over all of them."""
    pairs = {m: pair for m in scores.metrics if (pair := paired_samples(scores, a, b, m, partition))}
    samples = list(pairs.values())
    tests = zip(resampling.difference_intervals(samples), resampling.p_values(samples), strict=True)
    return {
        metric.key: _difference(metric, pair, *test)
        for (metric, pair), test in zip(pairs.items(), tests, strict=True)
    }


def item_record(scores: Scores, a: ModelId, b: ModelId) -> Record | None:
    """On how many items B does better than A on the ranking metric. It needs no resampling."""
    pair = paired_samples(scores, a, b, scores.ranking_metric, None)
    return _difference(scores.ranking_metric, pair, None, None).record if pair else None


def _difference(metric: AnyMetric, pair: Pair, interval: Interval | None, p: float | None) -> Difference:
    a, b = pair
    # An item that several partitions test counts once, by its summed gain. So does a group.
    items = units_of(a)
    gains = np.zeros(len(items))
    for of_a, of_b in zip(a, b, strict=True):
        np.add.at(gains, np.searchsorted(items, of_a.units), item_gains(metric, of_a, of_b))
    found = Difference(metric, headline(a), headline(b), interval, p, Record.of(gains))
    if passes_by_not_answering(metric, a, b):
        return replace(found, unearned="a")
    return replace(found, unearned="b") if passes_by_not_answering(metric, b, a) else found


def paired_samples(
    scores: Scores, a: ModelId, b: ModelId, metric: AnyMetric, partition: str | None
) -> Pair | None:
    """Both models' counts in one partition or, with None, in each one that scores both."""
    names = scores.partitions if partition is None else [partition]
    pairs = [pair for name in names if (pair := paired(scores, a, b, metric, name))]
    return ([of_a for of_a, _ in pairs], [of_b for _, of_b in pairs]) if pairs else None


UNEQUAL_SIZES = 1.1
"""Test sets count as unequal where the largest is more than this many times the smallest."""


class Pooled(NamedTuple):
    """Two models' scores on the test items of all partitions together."""

    a: float
    b: float
    sizes: list[int]
    """Of each partition's test set."""


def pooled_dissent(scores: Scores, a: ModelId, b: ModelId) -> Pooled | None:
    """The pooled scores on the ranking metric, where they disagree with the medians about who leads.

    A median gives a test set of three images the weight of one of three hundred.
    """
    if not (pair := paired_samples(scores, a, b, scores.ranking_metric, None)):
        return None
    sizes = [len(tally.items) for tally in pair[0]]
    if max(sizes) <= UNEQUAL_SIZES * min(sizes):
        return None
    of_a, of_b = map(pooled, pair)
    leads = Record.of(np.array([headline(pair[1]) - headline(pair[0]), of_b - of_a]))
    return Pooled(of_a, of_b, sizes) if max(leads) == 1 else None


POWER = 0.8
"""How often the test should find the lead at the suggested size, if the lead is as large as it looks."""


@memoised
def more_items_to_settle(scores: Scores, a: ModelId, b: ModelId, partition: str | None = None) -> int | None:
    """`more_items` for two models on the ranking metric, in one partition or over all of them."""
    pair = paired_samples(scores, a, b, scores.ranking_metric, partition)
    return more_items(pair) if pair else None


def more_items(pair: Pair) -> int | None:
    """Roughly how many items to add, so that the test finds a lead of this size 8 times in 10.

    The lead must exceed what swapping the models' answers gives by chance, with room for its own sampling
    error. Both shrink with the square root of the number of items.

    Returns:
        The number, rounded up to two digits. None for a tie, and where there are too few items to test.
    """
    lead = abs(headline(pair[1]) - headline(pair[0]))
    if lead <= EQUAL_WITHIN or (spread := resampling.spread_of_difference(pair)) is None:
        return None
    z = NormalDist().inv_cdf
    detectable = z(1 - SIGNIFICANCE / 2) * spread.swapped + z(POWER) * spread.resampled
    present = len(units_of(pair[0]))
    return rounded_up(max(1.0, present * (detectable / lead) ** 2 - present))


class Standing(NamedTuple):
    """A model's ranking metric, over all partitions."""

    value: float
    items: int
    """How many different documents, images, queries or groups the score rests on."""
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
        model: Standing(headline(sample), len(units_of(sample)), interval, p.get(model), holm_p.get(model))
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
