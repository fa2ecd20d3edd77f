"""Two models on the same items."""

from dataclasses import replace
from typing import Literal

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.metric import AnyMetric, MacroF1Tally, Tally

Change = Literal["fixed", "broke", "both"]
"""Only B is right, only A is, or both are wrong."""


def paired(
    scores: Scores, a: ModelId, b: ModelId, metric: AnyMetric, partition: str
) -> tuple[Tally, Tally] | None:
    """Both models' counts on the items that both are scored on. Sets may differ in their queries."""
    of_a, of_b = (scores.tally(model, metric, partition) for model in (a, b))
    if of_a is None or of_b is None:
        return None
    if not np.array_equal(of_a.items, of_b.items):
        of_a, of_b = of_a.only(of_b.items), of_b.only(of_a.items)
    if isinstance(of_a, MacroF1Tally) and isinstance(of_b, MacroF1Tally):
        most = max(of_a.class_count, of_b.class_count)  # a model may name classes of its own
        of_a, of_b = replace(of_a, class_count=most), replace(of_b, class_count=most)
    return (scores.grouped(of_a), scores.grouped(of_b)) if len(of_a.items) else None
