"""How much is scored, and by which rules, in words."""

from collections.abc import Sequence

from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.resampling import items_of, units_of


def extent(scores: Scores) -> str:
    """As in "12 documents, 468 pages, 8 types"."""
    benchmark = scores.benchmark
    synthetic = "synthetic data" if benchmark.config.synthetic else ""
    parts = [*scores.sizes(), _groups(scores), scores.progress.phrase, _corrections(scores), synthetic]
    sizes = ", ".join(filter(None, parts))
    return f"{sizes} (only where {benchmark.narrowed_to})" if benchmark.narrowed_to else sizes


def counting(scores: Scores, *, medians: bool = True) -> list[str]:
    """What a score is counted over, where that is not simply every item."""
    said = []
    if scores.benchmark.narrowed_to:
        said.append(f"Only the items where {scores.benchmark.narrowed_to} are scored.")
    if medians and len(scores.partitions) > 1:
        said.append(f"Each score is the median of {len(scores.partitions)} partitions.")
    if scores.settings.common and len(scores.models) > 1:
        said.append(_common_items(scores))
    return said


def method(scores: Scores, *, medians: bool = True, shown: Sequence[AnyMetric] | None = None) -> str:
    """The settings behind the metrics that are `shown`, or else the main ones.

    Without `medians`, the figures are those of one partition.
    """
    shown = scores.main_metrics() if shown is None else shown
    said = [*counting(scores, medians=medians), *(scores.rules(shown) if shown else ())]
    if scores.group_by:
        said.append(f"Intervals and tests count each {scores.group_noun[0]} as one item.")
    return " ".join([*said, *scores.progress.sentences])


def _groups(scores: Scores) -> str:
    """As in "8 packets in 4 conditions"."""
    if not scores.group_by or not (sample := scores.ranking_sample):
        return ""
    groups = counted(len(units_of(sample)), *scores.group_noun)
    cells = scores.benchmark.attributes.get("condition") if scores.group_by != "condition" else None
    conditions = {cells[item] for item in items_of(sample).tolist()} - {""} if cells else set()
    return f"{groups} in {len(conditions)} conditions" if len(conditions) > 1 else groups


def _corrections(scores: Scores) -> str:
    if not scores.correction_count:
        return ""
    count = counted(scores.correction_count, "correction")
    return f"{count} ignored" if scores.settings.original_truth else count


def _common_items(scores: Scores) -> str:
    metric = scores.ranking_metric
    tallies = [tally for leader in scores.ranked()[:1] for tally in scores.sample(leader, metric)]
    count = len({item for tally in tallies for item in tally.items.tolist()})
    who = "both models" if len(scores.models) == 2 else f"all {len(scores.models)} chosen models"
    return f"The scores count only the {counted(count, *scores.item_noun(metric))} that {who} answered."
