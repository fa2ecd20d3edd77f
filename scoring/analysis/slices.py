"""Each model's scores for each value of an attribute, and the values for which another model wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pagelens.scoring.analysis.comparison import paired_samples
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores, model_columns
from pagelens.scoring.base.selection import attribute
from pagelens.scoring.core.attributes import by_name, parse_condition
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.progress import advance
from pagelens.scoring.statistics import resampling
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, headline
from pagelens.scoring.statistics.resampling import FEWEST_ITEMS, SIGNIFICANCE, Interval, items_of, units_of

MOST_SLICES = 1000


@dataclass(eq=False)
class Slice:
    """The items that have one value. `scores` are those of a benchmark with only these items."""

    by: str
    value: str
    where: tuple[str, ...]
    """The conditions that select it from the whole benchmark."""
    scores: Scores
    metric: AnyMetric
    is_sample: bool
    """Whether its items stand for others. If not, it has no interval and no test."""
    rival: ModelId | None = None
    """The model that scores best here, if it beats the overall leader."""
    p: float | None = None
    """The rival against the overall leader, corrected for the number of slices and models."""

    @property
    def rival_wins(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    def count_of(self, model: ModelId) -> int:
        sample = self.scores.sample(model, self.metric)
        return len(items_of(sample)) if sample else 0

    @cached_property
    def count(self) -> int:
        return max(map(self.count_of, self.scores.models), default=0)

    @property
    def is_testable(self) -> bool:
        """Whether it has enough items, or groups of them, for an interval and a test."""
        samples = (self.scores.sample(model, self.metric) for model in self.scores.models)
        return any(len(units_of(sample)) >= FEWEST_ITEMS for sample in samples if sample)

    @cached_property
    def intervals(self) -> dict[ModelId, Interval | None]:
        models = self.scores.ranked(self.metric) if self.is_sample else []
        samples = [self.scores.sample(model, self.metric) for model in models]
        return dict(zip(models, resampling.score_intervals(samples), strict=True))

    def to_json(self, model: ModelId) -> Row:
        low, high = self.intervals.get(model) or (None, None)
        return {
            "by": self.by,
            "value": self.value,
            "count": self.count_of(model) or self.count,
            "metrics": {metric.key: self.scores.value(model, metric) for metric in self.scores.metrics},
            "low": low,
            "high": high,
            "beats_leader": self.rival_wins and model == self.rival,
            "p": self.p if model == self.rival else None,
        }


@memoised
def slices_of(scores: Scores, name: str) -> list[Slice]:
    """A slice for each value that a scored item has, judged on the ranking metric."""
    benchmark, metric = scores.benchmark, scores.ranking_metric
    found = attribute(benchmark, name)
    own = [c for c in scores.settings.where if parse_condition(c)[0].casefold() == found.name.casefold()]
    others = [condition for condition in scores.settings.where if condition not in own]
    # A band must not span the gap between two ranges that were asked for.
    values = next(iter(by_name(own).values())) if len(own) > 1 else found.values
    if len(values) > MOST_SLICES:
        raise InputError(
            f"{quoted(found.name)} has {len(values):,} values, past the limit of {MOST_SLICES:,} slices. "
            "Group them in another column, or narrow the benchmark first."
        )
    settings = replace(scores.settings, where=(), original_truth=False, metric=metric.key)
    slices, is_sample = [], not scores.progress.is_hand_picked
    for done, value in enumerate(values):
        advance("Scoring slices", done, len(values))
        if (mask := found.having(value)).any():
            part = type(scores)(benchmark.only(mask), scores.models, settings, scores.own_metrics)
            where = (*others, f"{found.name}={value}")
            slices.append(Slice(found.name, value, where, part, part.ranking_metric, is_sample))
    slices = [one for one in slices if one.count]
    advance("Scoring slices", len(values), len(values))
    if is_sample and (ranked := scores.ranked()):
        _test_rivals(slices, ranked)
    return slices


def _test_rivals(slices: list[Slice], ranked: list[ModelId]) -> None:
    """Any other model might have won any slice, so Holm's correction counts all those tests."""
    tested = {}
    for one in slices:
        best = next(iter(one.scores.ranked()), ranked[0])
        pair = paired_samples(one.scores, ranked[0], best, one.metric, None)
        if pair and one.metric.sign * (headline(pair[1]) - headline(pair[0])) > EQUAL_WITHIN:
            one.rival = best
            if (p := resampling.p_values([pair])[0]) is not None:
                tested[one] = p
    possible = sum(one.is_testable for one in slices) * (len(ranked) - 1)
    corrected = resampling.holm([*tested.values(), *[1.0] * (possible - len(tested))])
    for one, p in zip(tested, corrected, strict=False):
        one.p = p


def slice_rows(scores: Scores, name: str) -> list[Row]:
    """A flat row for each value and model."""
    rows = []
    for one in slices_of(scores, name):
        for model in scores.standings():
            entry = one.to_json(model)
            metrics = entry.pop("metrics")
            head = {key: entry.pop(key) for key in ("by", "value", "count")}
            rows.append(model_columns(model) | head | metrics | entry)
    return rows


def json_with_slices(scores: Scores, names: Sequence[str]) -> Row:
    """`Scores.to_json`, with each model's slices if any attributes are named."""
    body = scores.to_json()
    if not names:
        return body
    for entry, model in zip(body["models"], scores.standings(), strict=True):
        entry["slices"] = [one.to_json(model) for name in names for one in slices_of(scores, name)]
    return body
