"""The classifiers that say where a segment starts, and what type it has.

The features and `_FREEDOM` were chosen by cross-validation on the training part of Tobacco800.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from pagelens.runners.splitting.learned.embedding import Embedded
from pagelens.runners.splitting.learned.labels import start_labels, type_labels
from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.segments import Segment

_FREEDOM = 100
_MOST_LANDMARKS = 2000


class TrainedSplitter:
    def __init__(self, training: Sequence[Embedded]) -> None:
        from sklearn.preprocessing import StandardScaler

        self._scaler = StandardScaler().fit(np.concatenate([one.vectors for one in training]))
        pairs, starts, pages, types = [], list[bool](), [], list[str]()
        for one in training:
            vectors = self._scaled(one.vectors)
            by_page = start_labels(one.document)
            pairs.append(_pairs(vectors)[[page - 2 for page in by_page]])
            starts += by_page.values()
            typed = type_labels(one.document)
            pages.append(vectors[[page - 1 for page in typed]])
            types += typed.values()
        self._starts = _fitted(np.concatenate(pairs), starts)
        self._type_names = sorted(set(types))
        self._types = _fitted(np.concatenate(pages), types) if len(self._type_names) > 1 else None

    def split(self, vectors: Floats) -> list[Segment]:
        """A segment's confidence is the probability that its type and all its page decisions are right."""
        vectors = self._scaled(vectors)
        later = self._starts.predict_proba(_pairs(vectors))[:, 1] if len(vectors) > 1 else []
        starts = np.array([1, *later])
        certainty = np.maximum(starts, 1 - starts)
        segments = []
        for first, stop in pairwise([*np.flatnonzero(starts > 0.5).tolist(), len(vectors)]):
            name, of_type = self._type(vectors[first:stop])
            confidence = round(float(certainty[first : stop + 1].prod() * of_type), 4)
            segments.append(Segment.of(name, range(first + 1, stop + 1), confidence))
        return segments

    def _type(self, vectors: Floats) -> tuple[str | None, float]:
        if self._types is None:
            return next(iter(self._type_names), None), 1.0
        shares = self._types.predict_proba(vectors).mean(axis=0)
        return self._type_names[shares.argmax()], float(shares.max())

    def _scaled(self, vectors: Floats) -> Floats:
        """At a length of about 1, so that the cosine weighs as much as a whole page."""
        return np.asarray(self._scaler.transform(vectors) / vectors.shape[1] ** 0.5, dtype=np.float32)


def _pairs(vectors: Floats) -> Floats:
    """For each page after the first: its vector, that of the page before it, and their cosine."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.hstack([vectors[1:], vectors[:-1], (unit[1:] * unit[:-1]).sum(axis=1, keepdims=True)])


def _fitted(features: Floats, labels: Sequence[object]) -> Any:
    """Logistic regression on an RBF kernel. With landmarks, its time grows in line with the pages."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    gamma = 1 / max(float(features.var(axis=0).sum()), 1e-12)
    kernel = Nystroem(gamma=gamma, n_components=min(len(features), _MOST_LANDMARKS), random_state=0)
    return make_pipeline(kernel, LogisticRegression(C=_FREEDOM, max_iter=2000)).fit(features, labels)
