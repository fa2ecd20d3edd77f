"""A classifier's confidences, with each image once."""

from collections.abc import Sequence

import numpy as np

from pagelens.scoring.decision.confidences import Confidences, comparable
from pagelens.scoring.images.classification import Classification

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
