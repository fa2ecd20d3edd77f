"""What a model costs when people review all that it does not pass unchecked."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.decision.confidences import Confidences
from pagelens.scoring.decision.costs import PAGES, pages_per_item
from pagelens.scoring.scores import Scores


class TotalCost(NamedTuple):
    """For 1,000 pages. What is unknown is None."""

    reviews: float
    """How many images, segments or documents people check."""
    people: float | None
    model: float | None

    @property
    def total(self) -> float | None:
        return None if self.people is None or self.model is None else self.people + self.model


def total_cost(
    scores: Scores,
    confidences: Confidences,
    reviewed: int,
    review_cost: float | None,
    model_cost: float | None,
) -> TotalCost:
    """`reviewed` counts entries of the confidences, and `review_cost` is for one of them."""
    pages = (pages_per_item(scores) or 1) * len(np.unique(confidences.items))
    reviews = PAGES * reviewed / pages
    return TotalCost(reviews, None if review_cost is None else reviews * review_cost, model_cost)
