"""A seeded simulation of classifiers on ten partitions whose test images overlap."""

import numpy as np

from pagelens.scoring.core.metric import Tally
from pagelens.scoring.statistics import resampling

PARTITIONS, IMAGES, POPULATION = 10, 120, 200_000


def rates(trials):
    """Of 100 trials: how often the interval covers the true lead, and equal models are called different."""
    chance = np.random.default_rng(0)
    difficulty = chance.normal(size=POPULATION)

    def model(skill):
        """Whether each image is right in each partition. Training on another partition changes a few."""
        weakness = difficulty + chance.normal(size=POPULATION)
        return weakness + 0.3 * chance.normal(size=(PARTITIONS, POPULATION)) < skill

    models = model(1.0), model(1.0), model(0.6)
    true_lead = np.median(models[0].mean(axis=1)) - np.median(models[2].mean(axis=1))
    covered = alarms = 0
    for trial in range(trials):
        images = chance.integers(POPULATION, size=IMAGES)
        tested = [np.sort(chance.permutation(IMAGES)[: IMAGES * 2 // 3]) for _ in range(PARTITIONS)]
        equal, twin, worse = (
            [Tally.averaged(items, row[images[items]]) for items, row in zip(tested, right, strict=True)]
            for right in models
        )
        (interval,) = resampling.difference_intervals([(worse, equal)], trial)
        (p,) = resampling.p_values([(equal, twin)], trial)
        covered += interval.low <= true_lead <= interval.high
        alarms += p < resampling.SIGNIFICANCE
    return 100 * covered / trials, 100 * alarms / trials
