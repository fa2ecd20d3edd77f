"""How the models' answers are pooled into one vote on a label. See docs/reference/statistics.md."""

import math
from collections.abc import Sequence

import numpy as np

from pagelens.scoring.core.arrays import Floats, Mask

_LEAST_WEIGHT = 0.01
_HALF = 0.5
_ROUNDING = 1e-6
SHORTLIST = 50


def agreement(agrees: Mask) -> float:
    """How often a model agrees with the truth. One more hit and one more miss keep it away from 0 and 1."""
    return (int(agrees.sum()) + 1) / (len(agrees) + 2)


def log_odds(share: float) -> float:
    return math.log(share / (1 - share))


def weight(evidence: float) -> float:
    """A model's weight, from the log of how much its answer raises the odds. Guessing counts very little."""
    return max(evidence, _LEAST_WEIGHT)


def class_weight(accuracy: float, choices: int) -> float:
    """The best weight in a majority vote of independent models (Nitzan and Paroush, 1982)."""
    return weight(log_odds(accuracy) + math.log(max(choices - 1, 1)))


def label_share(agrees: Mask, sureness: Floats, choices: int) -> Floats:
    """The label's part of a vote that gives `sureness` to its answer and divides the rest evenly."""
    return np.where(agrees, sureness, (1 - sureness) / max(choices - 1, 1))


def is_suspect(doubt: Floats, dissent: Floats) -> Mask:
    """`doubt` is the share of the vote that the label lacks, and `dissent` the weight against it."""
    return np.asarray((dissent >= _HALF - _ROUNDING) | ((dissent > 0) & (doubt > _HALF)))


def tied_at_top(doubts: Sequence[float]) -> int:
    """How many of some descending doubts equal the first."""
    return sum(doubts[0] - doubt < _ROUNDING for doubt in doubts)


def shortlist_length(doubts: Sequence[float]) -> int:
    """How many of some descending doubts are shown. The list ends within a tie only if it is all one tie."""
    if len(doubts) <= SHORTLIST:
        return len(doubts)
    return sum(doubt - doubts[SHORTLIST] >= _ROUNDING for doubt in doubts[:SHORTLIST]) or SHORTLIST
