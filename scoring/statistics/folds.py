"""Folds, so that whatever is chosen from the labels is chosen without the item that it answers."""

import numpy as np

from pagelens.scoring.core.arrays import Ints

FOLDS = 5


def fold_of(count: int) -> Ints:
    """A fold for each of so many items. It is the same in every run."""
    return np.random.default_rng(0).permutation(count) % FOLDS
