"""Choosing from the labels, without the item that the choice answers."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.notes import InputError

FOLDS = 5
_SEED = 0

Choice = TypeVar("Choice")


def out_of_fold(
    choose: Callable[[Mask], Choice], labelled: Mask, groups: Ints
) -> tuple[list[Choice], Choice]:
    """The choice for each item, and the one on all labels, which the unlabelled items get.

    `choose` gets the items whose labels it may use. Items with one number in `groups` share a fold.
    """
    present = np.unique(groups[labelled])
    if len(present) < 2:
        raise InputError("A fair choice needs at least two labelled items, or two groups, with answers.")
    count = min(FOLDS, len(present))
    fold = np.full(len(groups), count)
    dealt = np.random.default_rng(_SEED).permutation(len(present)) % count
    fold[labelled] = dealt[np.searchsorted(present, groups[labelled])]
    choices = [choose(labelled & (fold != left_out)) for left_out in range(count + 1)]
    return [choices[own] for own in fold.tolist()], choices[count]
