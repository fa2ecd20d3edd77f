"""The comparison that the library returns."""

from dataclasses import fields

from pagelens.scoring.analysis import comparison
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.display import Displayed, Summary
from pagelens.scoring.wording.summaries import of_comparison


class Comparison(comparison.Comparison, Displayed):
    __doc__ = comparison.Comparison.__doc__

    def _summary(self) -> Summary:
        return of_comparison(self)


def compare(scores: Scores, a: str | ModelId, b: str | ModelId, partition: str | None = None) -> Comparison:
    """Test whether model B is better than model A.

    Args:
        scores: What `score` returned. Its settings apply, and its models count for Holm's correction.
        a: The baseline, as `MODEL`, `SET/MODEL` or a `ModelId`. It may be any model of the benchmark.
        b: The model to judge.
        partition: Judge in this partition only. By default the verdict is over all partitions.

    Returns:
        A `Comparison`, with B − A, its 95% interval and a p-value for each metric.

    Raises:
        InputError: If a model or the partition does not exist.

    >>> from pagelens import scoring
    >>> found = scoring.compare(scoring.score("snapshots/packets"), "title-keywords", "page-numbers")
    >>> found.verdict.gain > 0, found.verdict.significant, found.is_regression
    (True, True, False)
    """
    found = comparison.compare(scores, a, b, partition)
    return Comparison(**{field.name: getattr(found, field.name) for field in fields(found)})
