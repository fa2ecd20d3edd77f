"""Synthetic splitters whose true error at every threshold is known."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.statistics.confidences import ErrorCurve


class World(NamedTuple):
    """Confidences are uniform. A document may be hopeless: all its segments are then wrong."""

    hopeless: float
    slope: float
    """Any other segment is wrong with the chance `slope` × (1 − confidence)²."""

    def true_error(self, threshold):
        return self.hopeless + (1 - self.hopeless) * self.slope * (1 - threshold) ** 2 / 3

    def best_share(self, max_error):
        return float((self.true_error(np.linspace(0, 1, 1001)) <= max_error).mean())

    def sample(self, random, documents):
        document = np.repeat(np.arange(documents), random.geometric(1 / 8, documents))
        confidence = random.random(len(document))
        alone = random.random(len(document)) < self.slope * (1 - confidence) ** 2
        return confidence, alone | (random.random(documents) < self.hopeless)[document], document


WORLDS = {
    "independent errors": World(0, 0.5),
    "1% of documents hopeless": World(0.01, 0.5),
    "3% of documents hopeless": World(0.03, 0.5),
    "5.1% hopeless, so no threshold is safe": World(0.051, 0),
}


class Trials(NamedTuple):
    """Shares of the trials."""

    broken: float
    found: float
    broken_if_independent: float
    broken_if_best_looking: float
    share: float
    """The mean share of segments that is accepted."""


def trials(world, documents, max_error, count):
    random, rows = np.random.default_rng(0), []

    def breaks(curve, step):
        return step is not None and world.true_error(curve.rounded(step)) > max_error

    for _ in range(count):
        confidence, wrong, document = world.sample(random, documents)
        curve = ErrorCurve.of(confidence, wrong, document)
        unclustered = ErrorCurve.of(confidence, wrong, np.arange(len(wrong)))
        step = curve.promised_step(max_error)
        best_looking = max(np.flatnonzero(curve.accepted.w <= max_error * curve.accepted.a), default=None)
        rows.append(
            [
                breaks(curve, step),
                step is not None,
                breaks(unclustered, unclustered.promised_step(max_error)),
                breaks(curve, best_looking),
                0 if step is None else curve.accepted.a[step] / len(wrong),
            ]
        )
    return Trials(*np.mean(rows, axis=0).tolist())
