"""What a cascade scores at each threshold. An item whose confidence is below it goes to the dear model."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.statistics.rounding import shortest_threshold

MAX_LOSS = 0.01
_ROUNDING = 1e-9


class CascadeCurve(NamedTuple):
    """A step for each distinct confidence, ascending, and a last one at infinity that sends everything on."""

    thresholds: Floats
    scores: Floats

    def least_sending(self, sign: int, max_loss: float = MAX_LOSS) -> int:
        """The first step that scores at most `max_loss` under the dear model."""
        return int(np.argmax(sign * (self.scores[-1] - self.scores) <= max_loss + _ROUNDING))

    def threshold(self, step: int) -> float:
        """A step's threshold with as few decimals, two at least, as send on the same items."""
        exact, below = float(self.thresholds[step]), self.thresholds[step - 1] if step else -np.inf
        return shortest_threshold(exact, below)


def cascade_curve(cheap: Tally, dear: Tally, confidence: Floats) -> CascadeCurve:
    """The tallies have the same rows, and `confidence` has the cheap model's for each. NaN is sent on."""
    rated = np.where(np.isnan(confidence), -np.inf, confidence)
    order = np.argsort(rated, kind="stable")
    thresholds = np.append(np.unique(rated[np.isfinite(rated)]), np.inf)
    sent = np.searchsorted(rated[order], thresholds)
    change = (dear.addends - cheap.addends)[order]
    gains = np.cumsum(change if isinstance(change, np.ndarray) else change.toarray(), axis=0)
    totals = cheap.totals(np.ones((1, len(order)))) + np.vstack([np.zeros(gains.shape[1]), gains])[sent]
    return CascadeCurve(thresholds, cheap.score(totals))
