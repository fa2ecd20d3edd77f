"""How many more labelled items it would take to settle a lead that could be chance."""

import math
from statistics import NormalDist

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.scores import Scores
from pagelens.scoring.statistics import resampling
from pagelens.scoring.statistics.comparison import paired_samples
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, headline
from pagelens.scoring.statistics.resampling import SIGNIFICANCE, Pair, items_of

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
    present = len(items_of(pair[0]))
    return _rounded_up(max(1.0, present * (detectable / lead) ** 2 - present))


def _rounded_up(number: float) -> int:
    step = int(10 ** max(0, math.floor(math.log10(number)) - 1))
    return step * math.ceil(number / step)
