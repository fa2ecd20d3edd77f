"""Embeddings made ready for search, as in Harley et al. 2015: unit length, exact PCA, unit length again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints

Transform = Callable[[Floats], Floats]

_NUMBERS_PER_BLOCK = 2**22


def unit_length(vectors: Floats) -> Floats:
    """L2-normalise each row, in double precision. A zero vector stays zero."""
    vectors = vectors.astype(np.float64, copy=False)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def blocks(vectors: Floats, rows: Ints) -> Iterator[tuple[slice, Floats]]:
    """Yield the rows in blocks, so that they are never all copied to double precision at once."""
    step = max(1, _NUMBERS_PER_BLOCK // vectors.shape[1])
    for start in range(0, len(rows), step):
        yield slice(start, start + step), vectors[rows[start : start + step]]


@dataclass(frozen=True, eq=False)
class Pca:
    mean: Floats
    axes: Floats

    @classmethod
    def fit(cls, vectors: Floats, rows: Ints, size: int) -> "Pca":
        """Fit PCA on the L2-normalised rows. The result has at most `size` components."""
        mean = np.sum([unit_length(block).sum(axis=0) for _, block in blocks(vectors, rows)], axis=0) / len(
            rows
        )
        if len(rows) < vectors.shape[1]:
            # The rows' inner products have the same spectrum as their covariance, and are smaller.
            centred = unit_length(vectors[rows]) - mean
            axes = unit_length(_main_eigenvectors(centred @ centred.T, size).T @ centred).T
        else:
            covariance = np.zeros((vectors.shape[1], vectors.shape[1]))
            for _, block in blocks(vectors, rows):
                centred = unit_length(block) - mean
                covariance += centred.T @ centred
            axes = _main_eigenvectors(covariance, size)
        return cls(mean, axes)

    def first(self, size: int) -> "Pca":
        """What a fit of fewer components would give."""
        return Pca(self.mean, self.axes[:, :size])

    def __call__(self, vectors: Floats) -> Floats:
        return unit_length((unit_length(vectors) - self.mean) @ self.axes)


def _main_eigenvectors(symmetric: Floats, count: int) -> Floats:
    values, vectors = np.linalg.eigh(symmetric)
    spanned = int((values > values[-1] * 1e-12).sum())
    return np.ascontiguousarray(vectors[:, ::-1][:, : max(1, min(count, spanned))])


def transformation(vectors: Floats, gallery: Ints, *, pca: int, normalise: bool) -> Transform | None:
    """What is done to a vector before it is compared, if anything. PCA sees the gallery only."""
    if 0 < pca < vectors.shape[1]:
        return Pca.fit(vectors, gallery, pca)
    return unit_length if normalise else None


def prepared(vectors: Floats, rows: Ints, transform: Transform | None) -> Floats:
    """Some rows as they are compared."""
    if transform is None:
        return vectors[rows]
    return np.concatenate([transform(block) for _, block in blocks(vectors, rows)])
