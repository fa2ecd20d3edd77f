"""Bags of visual words: SIFT keypoints, a vocabulary from the training images, and counts in each cell."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from pagelens.runners.images.pages import PAPER_SIZE, Arrays, Pages
from pagelens.scoring.core.arrays import Ints, ratio
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.records import Embeddings

WORDS = 300
POOLINGS = {
    "holistic": [(1, 1)],
    "h0v3": [(1, 1), (2, 1), (4, 1), (8, 1)],
    "h2v0": [(1, 1), (1, 2), (1, 4)],
    "h2v3": [(1, 1), (2, 1), (4, 1), (8, 1), (1, 2), (1, 4)],
    "pyramid": [(1, 1), (2, 2), (4, 4)],
}
"""The grids that words are counted in, as rows and columns."""

_KEYPOINTS = 1000
_SAMPLED_DESCRIPTORS = 60_000


def bags_of_words(pages: Pages, pooling: str, train: Ints) -> Embeddings:
    vocabulary, images, bags = _vocabulary(pages, train), [], []
    for batch in _batches(pages):
        words = vocabulary.search(batch["descriptors"].astype(np.float32), 1)[1][:, 0]
        counts = [_counts(batch, words, rows, columns) for rows, columns in POOLINGS[pooling]]
        images.append(batch["images"])
        bags.append(np.hstack(counts))
    return Embeddings(np.concatenate(images), np.concatenate(bags))


def _batches(pages: Pages) -> Iterator[Arrays]:
    return pages.batches("SIFT keypoints", _keypoints)


def _keypoints(pictures: Sequence[Image.Image]) -> Arrays:
    """A row for each keypoint: its picture in the batch, its place from 0 to 1, and its descriptor."""
    import cv2

    sift: Any = cv2.SIFT.create(_KEYPOINTS)
    owners, places, descriptors = [], [], [np.zeros((0, 128))]
    for owner, picture in enumerate(pictures):
        points, described = sift.detectAndCompute(np.asarray(picture.convert("L").resize(PAPER_SIZE)), None)
        owners += [owner] * len(points)
        places += [point.pt for point in points]
        descriptors += [described] if points else []
    return {
        "owners": np.array(owners, dtype=np.int32),
        "places": (np.array(places).reshape(-1, 2) / PAPER_SIZE).astype(np.float32),
        "descriptors": np.concatenate(descriptors).astype(np.uint8),
    }


def _vocabulary(pages: Pages, train: Ints) -> Any:
    import faiss

    chance, each, sample = np.random.default_rng(0), -(-_SAMPLED_DESCRIPTORS // len(train)), []
    for batch in _batches(pages):
        for owner in np.flatnonzero(np.isin(batch["images"], train)):
            sample.append(chance.permutation(batch["descriptors"][batch["owners"] == owner])[:each])
    if sum(map(len, sample)) < WORDS:
        raise InputError(f"The training images have fewer than {WORDS} keypoints, too few for a vocabulary.")
    clusters = faiss.Kmeans(128, WORDS, niter=20, seed=0, min_points_per_centroid=1)
    clusters.train(np.concatenate(sample).astype(np.float32))
    return clusters.index


def _counts(batch: Arrays, words: Ints, rows: int, columns: int) -> Any:
    """For each image, the square root of the share of its keypoints with each word in each cell."""
    column, row = np.minimum(batch["places"] * (columns, rows), (columns - 1, rows - 1)).astype(int).T
    size = rows * columns * WORDS
    slots = batch["owners"] * size + (row * columns + column) * WORDS + words
    counts = np.bincount(slots, minlength=len(batch["images"]) * size).reshape(-1, size)
    return np.sqrt(ratio(counts, counts.sum(axis=1, keepdims=True))).astype(np.float32)
