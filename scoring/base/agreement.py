"""Where models agree on the items that have no truth."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pagelens.scoring.base.benchmark import ModelId


class Agreement(NamedTuple):
    models: Sequence[ModelId]
    """Those that answered an unlabelled item."""
    pairs: Mapping[frozenset[ModelId], float]
    """From 0 to 1. Two models that share no answered item are absent."""
    unlabelled: Sequence[int]
    """The items without truth, the most disputed first."""
    compared: int
    """How many of them at least two models answered."""
    disputed: int
    """On how many of them the models differ. These come first in `unlabelled`."""
