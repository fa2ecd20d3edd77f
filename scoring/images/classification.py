"""A classifier's predictions and confidences, set against the labels of the test images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.images.records import NOTHING, Catalogue, Predictions
from pagelens.scoring.statistics.confidences import Confidences, comparable


@dataclass(frozen=True, eq=False)
class Classification:
    """One classifier's answers in one partition: what a classification metric is counted from.

    `images` are the items of the tally. Each array has an entry for each of them, and `true` and `predicted`
    hold positions in `classes`.
    """

    images: Ints
    true: Ints
    predicted: Ints
    """`NOTHING` where there is no prediction, which is wrong."""
    confidence: Floats
    classes: Sequence[str]

    @property
    def items(self) -> Ints:
        return self.images

    @property
    def right(self) -> Mask:
        return np.asarray(self.true == self.predicted)

    @property
    def answered(self) -> Mask:
        return np.asarray(self.predicted != NOTHING)

    @property
    def unanswered(self) -> Ints:
        return self.images[~self.answered]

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


_ONCE = "An image that several partitions test counts once, with its answer in the first that has one."


def image_confidences(partitions: Sequence[Classification]) -> Confidences:
    images = np.concatenate([found.images for found in partitions])
    answered = np.concatenate([found.answered for found in partitions])
    values = np.where(answered, np.concatenate([found.confidence for found in partitions]), np.nan)
    right = np.concatenate([found.right for found in partitions])
    places = np.repeat(np.arange(len(partitions)), [len(found.images) for found in partitions])
    answers_first = np.argsort(~answered, kind="stable")
    kept = answers_first[np.unique(images[answers_first], return_index=True)[1]]
    remarks = (_ONCE,) if len(kept) < len(images) else ()
    return Confidences(
        "image", comparable(values[kept]), right[kept], images[kept], places[kept], remarks=remarks
    )
