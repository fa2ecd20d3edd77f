"""Whether a candidate model may replace its baseline: the checks behind the exit status of `compare`."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from pagelens.scoring.analysis.comparison import Comparison, Difference, paired_samples
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, counted, quoted
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, answered_headline
from pagelens.scoring.statistics.resampling import FEWEST_ITEMS, SIGNIFICANCE


@dataclass(frozen=True)
class Gate:
    """The checks on the ranking metric. Each one fails on its own. Limits are in the metric's units."""

    fail_on_regression: bool = False
    max_drop: float | None = None
    """How much worse than the baseline the candidate may be, whatever the test says."""
    minimum: float | None = None
    """The worst score allowed. It is an upper limit where lower is better."""

    @property
    def is_set(self) -> bool:
        return self != Gate()

    def failures(self, comparison: Comparison, name: Callable[[ModelId], str] = str) -> list[str]:
        """A sentence for each check that the candidate fails. `name` says what to call a model.

        Raises:
            InputError: If the models do not both have the metric, or a limit is outside its range.
        """
        if not self.is_set:
            return []
        metric, a, b = comparison.scores.ranking_metric, name(comparison.a), name(comparison.b)
        self._check_limits(metric)
        if (found := comparison.verdict) is None:
            raise InputError(f"The two models do not both have a score for {quoted(metric.key)} to check.")
        failures = []
        if self.fail_on_regression and comparison.is_regression:
            failures.append(f"Regression: {b} is worse than {a} on {metric.key}.")
        if self.max_drop is not None and -found.gain > self.max_drop + EQUAL_WITHIN:
            failures.append(
                f"{b} is worse than {a} by {-found.gain:.4f} on {metric.key}, "
                f"and --max-drop allows {self.max_drop:g}."
            )
        elif self.max_drop is not None and found.unearned == "b":
            failures.append(f"{b} keeps up with {a} on {metric.key} only by not answering.")
        if self.minimum is not None:
            failures += _misses_minimum(comparison, found, self.minimum, b)
        return failures

    def warnings(self, comparison: Comparison) -> list[str]:
        """Says so if the models differ on too few items for the test to find any regression."""
        found = comparison.verdict
        if not self.fail_on_regression or found is None or found.p is None or found.significant:
            return []
        differing = found.record.wins + found.record.losses
        if not 0 < differing < FEWEST_ITEMS:
            return []
        items = counted(found.items, *comparison.scores.sample_noun(found.metric))
        advice = " Add --max-drop to fail on the size of a drop." if self.max_drop is None else ""
        return [
            f"The models differ on only {differing} of {items}, so --fail-on-regression cannot fail: "
            f"its test needs at least {FEWEST_ITEMS} to reach p < {SIGNIFICANCE}.{advice}"
        ]

    def _check_limits(self, metric: AnyMetric) -> None:
        low, high = metric.bounds
        span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"from {low:g} upwards"
        example = " Write 2 points as 0.02, and 90% as 0.9." if metric.unit == "share" else ""
        units = f"{metric.key} runs {span}.{example}"
        if self.max_drop is not None and not 0 <= self.max_drop < high - low:
            raise InputError(f"--max-drop {self.max_drop:g} is not a drop that can be exceeded: {units}")
        if self.minimum is not None and not (math.isfinite(self.minimum) and low <= self.minimum <= high):
            raise InputError(f"--min {self.minimum:g} is not a possible score: {units}")


def _misses_minimum(comparison: Comparison, found: Difference, minimum: float, name: str) -> list[str]:
    metric, b = found.metric, comparison.b
    asked = f"--min asks for {'at least' if metric.higher_is_better else 'at most'} {minimum:g}"

    def reaches(score: float) -> bool:
        return metric.sign * (score - minimum) >= -EQUAL_WITHIN

    if not reaches(found.b):
        return [f"{name} scores {found.b:.4f} on {metric.key}, and {asked}."]
    _, tallies = paired_samples(comparison.scores, comparison.a, b, metric, comparison.scope) or ((), ())
    if (answered := answered_headline(tallies)) is not None and reaches(answered):
        return []
    return [f"{asked} on {metric.key}, which {name} reaches only by not answering."]
