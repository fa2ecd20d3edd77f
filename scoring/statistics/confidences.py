"""A model's answers with their confidences: what each kind of benchmark supplies for automatic acceptance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.statistics.thresholds import ErrorCurve

Unit = Literal["image", "segment", "document"]

LEVELS = ("very low", "low", "medium", "high", "very high")
"""The words that vendors give as confidences, in order."""

_DECIMALS = 12  # so that 1 − 0.07 passes a threshold of 0.93


@dataclass(frozen=True, eq=False)
class Confidences:
    """Each array has an entry for each scored image, segment or document."""

    unit: Unit
    values: Floats
    """NaN where there is no answer or no confidence. With `in_words`, positions in `LEVELS`."""
    right: Mask
    items: Ints
    """The image or the document. Entries of one item are not independent."""
    places: Ints
    """Where the kind finds the answer again: an image's partition, or a segment's number."""
    in_words: bool = False
    remarks: tuple[str, ...] = ()
    """Sentences on what was counted."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def rated(self) -> Mask:
        return np.asarray(~np.isnan(self.values))

    @cached_property
    def curve(self) -> ErrorCurve:
        return ErrorCurve.of(self.values, ~self.right, self.items)


def comparable(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), np.round(numbers, _DECIMALS), np.nan)


def level_of(word: str) -> float:
    """A word's position in `LEVELS`, or NaN."""
    plain = " ".join(word.lower().replace("_", " ").split())
    return LEVELS.index(plain) if plain in LEVELS else np.nan


def on_one_scale(stated: Sequence[float | str | None]) -> tuple[Floats, bool]:
    """Confidences as numbers, and whether they are levels. In a mix, the rarer form counts as absent."""
    numbers = comparable(np.array([None if isinstance(value, str) else value for value in stated], float))
    levels = np.array([level_of(value) if isinstance(value, str) else np.nan for value in stated], float)
    in_words = bool(np.isnan(levels).sum() < np.isnan(numbers).sum())
    return levels if in_words else numbers, in_words
