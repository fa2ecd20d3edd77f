"""A nearest-centroid classifier, for the predictions of the image benchmark."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax

_SHARPNESS = 6


def classify(
    training: NDArray[np.float64], labels: Sequence[str], queries: NDArray[np.float64]
) -> list[tuple[str, float]]:
    """Each query's label and confidence."""
    classes, members = np.unique(labels, return_inverse=True)
    centroids = np.stack([training[members == index].mean(axis=0) for index in range(len(classes))])
    # Distances count relative to the scatter within classes, so that confidence suits any feature's scale.
    scatter = max(float(np.square(training - centroids[members]).sum(axis=1).mean()), 1e-9)
    shares = softmax(-_SHARPNESS * cdist(queries, centroids, "sqeuclidean") / scatter, axis=1)
    return [(str(classes[row.argmax()]), float(row.max())) for row in shares]
