"""Predictions set against the labels of the test images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pagelens.scoring.common.arrays import Floats, Ints, Mask
from pagelens.scoring.images.records import NOTHING, Catalogue, Predictions


@dataclass(frozen=True, eq=False)
class Classification:
    """An entry per test image."""

    images: Ints
    true: Ints
    predicted: Ints
    """`NOTHING` where there is no prediction, which is wrong."""
    confidence: Floats
    classes: Sequence[str]

    @property
    def right(self) -> Mask:
        return np.asarray(self.true == self.predicted)

    @property
    def answered(self) -> Mask:
        return np.asarray(self.predicted != NOTHING)

    def only(self, images: Ints) -> "Classification":
        kept = np.isin(self.images, images)
        columns = (self.images[kept], self.true[kept], self.predicted[kept])
        return Classification(*columns, self.confidence[kept], self.classes)


def classify(catalogue: Catalogue, images: Ints, predictions: Predictions | None) -> Classification:
    predicted, confidence = np.full(len(catalogue), NOTHING), np.full(len(catalogue), np.nan)
    if predictions is not None:
        predicted[predictions.images] = predictions.labels
        confidence[predictions.images] = predictions.confidence
    classes = catalogue.classes if predictions is None else predictions.classes
    return Classification(images, catalogue.labels[images], predicted[images], confidence[images], classes)
