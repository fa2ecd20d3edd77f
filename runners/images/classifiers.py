"""Classifiers that are fitted on the training images, and chosen on the validation images."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.records import Embeddings, Partition

_TREES = 500

Candidates = Callable[[], Iterator[Any]]
"""Unfitted classifiers. The first is the default, used in a tie or without validation images."""


def linear() -> Iterator[Any]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer, StandardScaler

    for freedom in (10, 1, 3, 30, 100):
        centred = StandardScaler(with_std=False)
        yield make_pipeline(Normalizer(), centred, Normalizer(), LogisticRegression(C=freedom, max_iter=500))


def forest() -> Iterator[Any]:
    from sklearn.ensemble import RandomForestClassifier

    for features in ("sqrt", "log2"):
        yield RandomForestClassifier(_TREES, max_features=features, random_state=0, n_jobs=-1)


def predict(
    candidates: Candidates, embeddings: Embeddings, labels: Ints, partition: Partition
) -> tuple[Ints, Ints, Floats]:
    """The test images that have a vector, with each one's class and confidence."""
    from sklearn.exceptions import ConvergenceWarning

    train, val, test = (
        np.isin(embeddings.images, role) for role in (partition.train, partition.val, partition.test)
    )
    vectors, known = embeddings.vectors, labels[np.where(train | val, embeddings.images, 0)]
    if len(np.unique(known[train])) < 2 or not test.any():
        raise InputError("It needs vectors of training images in two classes, and of a test image.")
    best, best_score = None, -1.0
    for candidate in candidates():
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # validation shows a poor fit
            candidate.fit(vectors[train], known[train])
        score = candidate.score(vectors[val], known[val]) if val.any() else 1.0
        if score > best_score:
            best, best_score = candidate, score
        if best_score == 1:
            break
    assert best is not None
    shares = best.predict_proba(vectors[test])
    return embeddings.images[test], best.classes_[shares.argmax(axis=1)], shares.max(axis=1)
